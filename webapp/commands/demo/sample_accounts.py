"""The demo's front page, where a visitor becomes one of the sample people."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, Flask, abort, current_app, redirect, render_template
from flask.typing import ResponseReturnValue

from webapp.accounts import identity
from webapp.accounts.tables import Person
from webapp.storage.database import db

blueprint = Blueprint("demo", __name__, url_prefix="/demo")


class SampleAccount(NamedTuple):
    """A button that signs in as that person and opens `path`. Its words are translation keys."""

    label: str
    about: str
    person_id: str
    path: str


def offer_accounts(app: Flask, accounts: Sequence[SampleAccount]) -> None:
    """Let anyone in by these, with no password, and mark every page as sample data."""
    app.extensions["demo"], app.config["SAMPLE_DATA"] = accounts, True
    app.register_blueprint(blueprint)


@blueprint.get("")
def page() -> str:
    """A button for each sample account."""
    return render_template("demo/page.html", accounts=current_app.extensions["demo"])


@blueprint.post("/<int:number>")
def enter(number: int) -> ResponseReturnValue:
    """Sign in as one, unless an earlier visitor has deleted its person."""
    account = dict(enumerate(current_app.extensions["demo"])).get(number) or abort(404)
    identity.sign_in(db.session.get(Person, account.person_id) or abort(404), remember=False)
    return redirect(account.path, 303)
