"""The administrator's pages: invitations, roles, resets and removals."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import delete, select

from webapp.accounts import identity, links, membership, ownership, signals
from webapp.accounts.credentials import MAX_NAME_LENGTH, tidy_name, username_of
from webapp.accounts.tables import Link, Person, Role
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.forms import form_page

PEOPLE_ON_PAGE = 50
INVITED_ROLES: tuple[Role, ...] = ("teacher", "clinician")
ROLES: tuple[Role, ...] = ("learner", *INVITED_ROLES, "admin")

blueprint = Blueprint("admin", __name__, url_prefix="/admin")


@blueprint.app_template_global()
def holds_records(account: Person) -> bool:
    """Whether a reset link would open other people's records to an administrator."""
    return any(answer for _receiver, answer in signals.checking_records.send(account))


@blueprint.get("")
@identity.role_required("admin")
def people() -> str:
    """Open invitations, and the accounts: staff first, or those that match a search."""
    search = request.args.get("search", "").strip()
    accounts = select(Person).where(Person.username.is_not(None))
    if search:
        accounts = accounts.where(Person.username.contains(username_of(search), autoescape=True))
    accounts = accounts.order_by(Person.role == "learner", Person.username)
    found = db.session.scalars(accounts.limit(PEOPLE_ON_PAGE + 1)).all()
    invitations = select(Link).where(Link.purpose == "invitation", Link.expires_at > now())
    return render_template(
        "accounts/people.html",
        people=found[:PEOPLE_ON_PAGE],
        more=len(found) > PEOPLE_ON_PAGE,
        search=search,
        invitations=db.session.scalars(invitations.order_by(Link.expires_at)).all(),
        roles=INVITED_ROLES,
        max_name_length=MAX_NAME_LENGTH,
    )


@blueprint.post("/invitations")
@identity.role_required("admin")
def invite() -> str:
    """A link for one teacher or clinician. It is shown this once."""
    name = tidy_name(request.form["name"])
    path = links.invitation_path(_chosen(INVITED_ROLES), name)
    return _show_link(path, name, links.INVITATION_LIFETIME.days)


@blueprint.post("/invitations/<link_id>/withdraw")
@identity.role_required("admin")
def withdraw(link_id: str) -> ResponseReturnValue:
    """Make an invitation's link useless."""
    db.session.execute(delete(Link).filter_by(id=link_id))
    flash(gettext("The invitation is withdrawn."))
    return redirect(url_for(".people"), 303)


@blueprint.get("/people/<person_id>")
@identity.role_required("admin")
def person(person_id: str) -> str:
    """What can be done with one account."""
    return render_template("accounts/person.html", person=_other(person_id), roles=ROLES)


@blueprint.post("/people/<person_id>/role")
@identity.role_required("admin")
def set_role(person_id: str) -> ResponseReturnValue:
    """Give someone else a role."""
    other, role = _other(person_id), _chosen(ROLES)
    if role != other.role:
        _void_links_from(other)
        # A link made for a learner must not open the clinician that they become.
        db.session.execute(delete(Link).filter_by(person_id=other.id))
        other.role = role
        identity.sign_out_everywhere(other)
    flash(gettext("The role is saved."))
    return redirect(url_for(".person", person_id=person_id), 303)


@blueprint.post("/people/<person_id>/reset")
@identity.role_required("admin")
def reset(person_id: str) -> str:
    """A link for choosing a new password. It is shown this once."""
    other = _other(person_id)
    if holds_records(other):
        abort(403)
    return _show_link(links.issue_reset(other), other.name, links.RESET_LIFETIME.days)


@blueprint.post("/people/<person_id>/delete")
@identity.role_required("admin")
def remove(person_id: str) -> ResponseReturnValue:
    """Delete someone else's account for good."""
    other = _other(person_id)

    def act() -> ResponseReturnValue:
        membership.confirm(identity.visitor(), request.form["current"])
        _void_links_from(other)
        ownership.erase(other)
        flash(gettext("The account is deleted."))
        return redirect(url_for(".people"), 303)

    return form_page(
        lambda error: render_template(
            "accounts/person.html", person=other, roles=ROLES, error=error
        ),
        act,
    )


def _other(person_id: str) -> Person:
    """An account other than the visitor's: nobody changes their own role."""
    if person_id == identity.visitor().id:
        abort(403)
    account = select(Person).where(Person.id == person_id, Person.username.is_not(None))
    return db.one_or_abort(account)


def _chosen(roles: tuple[Role, ...]) -> Role:
    return next((role for role in roles if role == request.form["role"]), None) or abort(400)


def _void_links_from(leaving: Person) -> None:
    """An administrator who loses the role must not come back by a link that they kept."""
    if leaving.role == "admin":
        db.session.execute(delete(Link))


def _show_link(path: str, name: str, days: int) -> str:
    return render_template("accounts/link.html", url=request.root_url + path, name=name, days=days)
