"""Signing up, in and out, one-time links, and one's own account."""

import re

from flask import (
    Blueprint,
    Response,
    abort,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from webapp.accounts import export, identity, links, membership
from webapp.accounts.forms import (
    DeletionForm,
    EntryForm,
    PasswordForm,
    ResetForm,
    SignInForm,
    SignUpForm,
)
from webapp.accounts.identity import visitor
from webapp.accounts.tables import ROLE_NAMES, Link, Person
from webapp.storage.database import db

LOCAL_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)
HOMES = {"admin": "admin.people", "teacher": "classes.index", "clinician": "clinic.children"}

blueprint = Blueprint("accounts", __name__)
blueprint.add_app_template_global(lambda role: gettext(ROLE_NAMES[role]), "role_name")


@blueprint.route("/sign-up", methods=["GET", "POST"])
def sign_up() -> ResponseReturnValue:
    """Anyone may make a learner's account."""
    return _new_account(None) if visitor().is_guest else redirect(url_for(".account"), 303)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    """Open an account in this browser, with the guest's practice if that was theirs."""
    form = SignInForm()

    def act() -> ResponseReturnValue:
        return _enter(membership.authenticate(form.username.data, form.password.data), form)

    return form.page(act, "accounts/sign_in.html")


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """Leave this browser to the next person."""
    if visitor().id:
        identity.sign_out()
    flash(gettext("You are signed out."))
    return redirect(url_for(".sign_in"), 303)


@blueprint.route("/link/<token>", methods=["GET", "POST"])
def follow_link(token: str) -> ResponseReturnValue:
    """Take up an invitation, or choose a new password."""
    link = links.find_link(token)
    if (person := link.person) is None:
        return _new_account(link)
    form = ResetForm()

    def act() -> ResponseReturnValue:
        membership.set_password(person, form.password.data, link)
        return _enter(person, form)

    return form.page(act, "accounts/reset.html", person=person)


@blueprint.get("/account")
def account() -> str:
    """Password, export and deletion. A guest has the last two."""
    return _account_page()


@blueprint.post("/account/password")
@identity.role_required("learner", "teacher", "clinician", "admin")
def change_password() -> ResponseReturnValue:
    """A new password, which signs every other device out."""
    form = PasswordForm()

    def act() -> ResponseReturnValue:
        person = visitor()
        if not person.username:  # A class made this account, and a key opens it.
            abort(403)
        membership.confirm(person, form.current.data)
        membership.set_password(person, form.password.data)
        identity.sign_in(person, remember=session.permanent)
        flash(gettext("Your password is changed, and your other devices are signed out."))
        return redirect(url_for(".account"), 303)

    return form.respond(act, lambda: _account_page(password=form))


@blueprint.get("/account/export")
def export_data() -> Response:
    """All that the site holds about the visitor."""
    return Response(
        export.archive(db.engine, visitor().id),
        mimetype="application/zip",
        headers={"Content-Disposition": "attachment; filename=tonetrace.zip"},
    )


@blueprint.post("/account/delete")
def delete_data() -> ResponseReturnValue:
    """Delete the visitor for good."""
    form = DeletionForm(visitor() if visitor().id else None)

    def act() -> ResponseReturnValue:
        if visitor().id:
            membership.delete_account(visitor(), form)
            identity.sign_out()
        flash(gettext("Your data is deleted."))
        return redirect(url_for(".account"), 303)

    return form.respond(act, lambda: _account_page(deletion=form))


def _account_page(**sent: PasswordForm | DeletionForm) -> str:
    forms = {"password": PasswordForm(), "deletion": DeletionForm(visitor())}
    return render_template("accounts/account.html", **forms | sent)


def _new_account(invitation: Link | None) -> ResponseReturnValue:
    form = SignUpForm()

    def act() -> ResponseReturnValue:
        person = membership.create_account(form.username.data, form.password.data, invitation)
        return _enter(person, form)

    return form.page(act, "accounts/sign_up.html", invitation=invitation)


def _enter(person: Person, form: EntryForm) -> ResponseReturnValue:
    membership.enter(person, form)
    wanted = request.args.get("next", "")
    home = url_for(HOMES.get(person.role, "progress.today"))
    return redirect(wanted if LOCAL_PATH.fullmatch(wanted) else home, 303)
