"""Showing a form again, with what was typed and what was wrong with it."""

from collections.abc import Callable

from flask import request
from flask.typing import ResponseReturnValue

from webapp.language import explain
from webapp.messages import InputError
from webapp.storage.database import db


def form_page(
    show: Callable[[str | None], str], act: Callable[[], ResponseReturnValue]
) -> ResponseReturnValue:
    """`show` the page, or `act` on a POST. Bad input undoes the act and is passed to `show`."""
    if request.method != "POST":
        return show(None)
    try:
        return act()
    except InputError as error:
        db.session.rollback()
        return show(explain(error)), error.status
