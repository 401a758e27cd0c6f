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

from webapp.accounts import credentials, export, identity, links, membership, ownership
from webapp.accounts.identity import visitor
from webapp.accounts.tables import ROLE_NAMES, Link, Person
from webapp.storage.database import db
from webapp.web.forms import form_page

LOCAL_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)
HOMES = {"admin": "admin.people", "teacher": "classes.index", "clinician": "clinic.children"}

blueprint = Blueprint("accounts", __name__)
blueprint.add_app_template_global(lambda role: gettext(ROLE_NAMES[role]), "role_name")


@blueprint.context_processor
def _limits() -> dict[str, int]:
    return {
        "max_name_length": credentials.MAX_NAME_LENGTH,
        "min_password_length": credentials.MIN_PASSWORD_LENGTH,
    }


@blueprint.route("/sign-up", methods=["GET", "POST"])
def sign_up() -> ResponseReturnValue:
    """Anyone may make a learner's account."""
    return _new_account(None) if visitor().is_guest else redirect(url_for(".account"), 303)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    """Open an account in this browser, with the guest's practice if that was theirs."""

    def act() -> ResponseReturnValue:
        person = membership.authenticate(request.form["username"], request.form["password"])
        return _enter(person)

    return form_page(lambda error: render_template("accounts/sign_in.html", error=error), act)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    """Leave this browser to the next person."""
    identity.sign_out()
    flash(gettext("You are signed out."))
    return redirect(url_for(".sign_in"), 303)


@blueprint.route("/link/<token>", methods=["GET", "POST"])
def follow_link(token: str) -> ResponseReturnValue:
    """Take up an invitation, or choose a new password."""
    link = links.find_link(token)
    if (person := link.person) is None:
        return _new_account(link)

    def act() -> ResponseReturnValue:
        membership.set_password(person, request.form["password"], link)
        return _enter(person)

    return form_page(
        lambda error: render_template("accounts/reset.html", person=person, error=error), act
    )


@blueprint.get("/account")
def account() -> str:
    """Password, export and deletion. A guest has the last two."""
    return render_template("accounts/account.html")


@blueprint.post("/account/password")
@identity.role_required("learner", "teacher", "clinician", "admin")
def change_password() -> ResponseReturnValue:
    """A new password, which signs every other device out."""

    def act() -> ResponseReturnValue:
        person = visitor()
        if not person.username:  # A class made this account, and a key opens it.
            abort(403)
        membership.confirm(person, request.form["current"])
        membership.set_password(person, request.form["password"])
        identity.sign_in(person, remember=session.permanent)
        flash(gettext("Your password is changed, and your other devices are signed out."))
        return redirect(url_for(".account"), 303)

    return form_page(
        lambda error: render_template("accounts/account.html", password_error=error), act
    )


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

    def act() -> ResponseReturnValue:
        if visitor().id:
            membership.confirm(visitor(), request.form.get("current", ""))
            ownership.erase(visitor())
        identity.sign_out()
        flash(gettext("Your data is deleted."))
        return redirect(url_for(".account"), 303)

    return form_page(
        lambda error: render_template("accounts/account.html", delete_error=error), act
    )


def _new_account(invitation: Link | None) -> ResponseReturnValue:
    def act() -> ResponseReturnValue:
        form = request.form
        return _enter(membership.create_account(form["username"], form["password"], invitation))

    return form_page(
        lambda error: render_template("accounts/sign_up.html", invitation=invitation, error=error),
        act,
    )


def _enter(person: Person) -> ResponseReturnValue:
    membership.enter(person, request.form)
    wanted = request.args.get("next", "")
    home = url_for(HOMES.get(person.role, "progress.today"))
    return redirect(wanted if LOCAL_PATH.fullmatch(wanted) else home, 303)
