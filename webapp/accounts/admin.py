"""The administrator's pages: invitations, roles, resets and removals."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import delete, select

from webapp.accounts import identity, links, membership, ownership, signals
from webapp.accounts.credentials import MAX_NAME_LENGTH, username_of
from webapp.accounts.forms import DeletionForm, InvitationForm, RoleForm
from webapp.accounts.tables import Link, Person
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.address import public_url

PEOPLE_ON_PAGE = 50

blueprint = Blueprint("admin", __name__, url_prefix="/admin")


@blueprint.app_template_global()
def holds_records(account: Person) -> bool:
    """Whether a reset link would open other people's records to an administrator."""
    return any(answer for _receiver, answer in signals.checking_records.send(account))


@blueprint.get("")
@identity.role_required("admin")
def people() -> str:
    """Open invitations, and the accounts: staff first, or those that match a search."""
    return _people_page(InvitationForm())


def _people_page(form: InvitationForm) -> str:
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
        form=form,
        max_name_length=MAX_NAME_LENGTH,
    )


@blueprint.post("/invitations")
@identity.role_required("admin")
def invite() -> ResponseReturnValue:
    """A link for one teacher or clinician. It is shown this once."""
    form = InvitationForm()

    def act() -> str:
        path = links.invitation_path(form.role.data, form.name.data)
        return _show_link(path, form.name.data, links.INVITATION_LIFETIME.days)

    return form.respond(act, lambda: _people_page(form))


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
    return _person_page(_other(person_id))


@blueprint.post("/people/<person_id>/role")
@identity.role_required("admin")
def set_role(person_id: str) -> ResponseReturnValue:
    """Give someone else a role."""
    other = _other(person_id)
    form = RoleForm(other)

    def act() -> ResponseReturnValue:
        if form.role.data != other.role:
            ownership.keep_an_administrator(other)
            _void_links_from(other)
            # A link made for a learner must not open the clinician that they become.
            db.session.execute(delete(Link).filter_by(person_id=other.id))
            other.role = form.role.data
            identity.sign_out_everywhere(other)
        flash(gettext("The role is saved."))
        return redirect(url_for(".person", person_id=person_id), 303)

    return form.respond(act, lambda: _person_page(other, role=form))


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
    form = DeletionForm(other)

    def act() -> ResponseReturnValue:
        membership.delete_account(other, form)
        _void_links_from(other)
        flash(gettext("The account is deleted."))
        return redirect(url_for(".people"), 303)

    return form.respond(act, lambda: _person_page(other, deletion=form))


def _person_page(other: Person, **sent: RoleForm | DeletionForm) -> str:
    forms = {"role": RoleForm(other), "deletion": DeletionForm(other)}
    return render_template("accounts/person.html", person=other, **forms | sent)


def _other(person_id: str) -> Person:
    """An account other than the visitor's: nobody changes their own role."""
    if person_id == identity.visitor().id:
        abort(403)
    account = select(Person).where(Person.id == person_id, Person.username.is_not(None))
    return db.one_or_abort(account)


def _void_links_from(leaving: Person) -> None:
    """An administrator who loses the role must not come back by a link that they kept."""
    if leaving.role == "admin":
        db.session.execute(delete(Link))


def _show_link(path: str, name: str, days: int) -> str:
    """If only this computer can reach the site, the link is for someone who shares it."""
    url = public_url(f"{request.script_root}/{path}") or request.root_url + path
    return render_template("accounts/link.html", url=url, name=name, days=days)
