"""Taking a form's notes, and showing it again with what was typed and what was wrong."""

from collections.abc import Callable

from flask import request
from flask.typing import ResponseReturnValue

from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.web.language import explain

MAX_NOTE_LENGTH = 1000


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


def tidy_note(typed: str) -> str:
    """Free text of a bounded length, with each line break as one character."""
    note = "\n".join(typed.replace("\0", "").strip().splitlines())
    if len(note) > MAX_NOTE_LENGTH:
        raise InputError(N_("Write at most %(limit)s characters."), limit=MAX_NOTE_LENGTH)
    return note
