"""Failures, as a sentence in the visitor's language: JSON under /api/, else a page."""

from flask import Flask, current_app, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException

from webapp.messages import N_, InputError
from webapp.server.capacity import BUSY
from webapp.storage.database import db
from webapp.storage.engines import cause_of
from webapp.web.language import explain

SENTENCES = {
    403: N_("Your account cannot open this."),
    404: N_("There is nothing at this address."),
    413: N_("That is more than the server takes at once. Send it in smaller parts."),
    500: N_("Something went wrong on the server. Try again."),
    503: BUSY,
}
MALFORMED = N_("The server did not understand that request. Reload the page and try again.")
# The database is locked, full or out of reach.
UNAVAILABLE = (exc.OperationalError, exc.TimeoutError)


def init_app(app: Flask) -> None:
    """Answer bad input and HTTP errors."""
    app.register_error_handler(InputError, _input_error)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(exc.DataError, _unstorable)
    for kind in UNAVAILABLE:
        app.register_error_handler(kind, lambda error: _failure(unavailable(error), 503))


def unavailable(error: Exception) -> str:
    """Log why the database failed, and tell the visitor to try again."""
    db.session.rollback()
    current_app.logger.error("The database is unavailable: %s", cause_of(error))
    return str(gettext(SENTENCES[503]))


def _input_error(error: InputError) -> ResponseReturnValue:
    return _failure(explain(error), error.status)


def _unstorable(_error: exc.DataError) -> ResponseReturnValue:
    """PostgreSQL refuses a null character, or a number too large for its column."""
    db.session.rollback()
    return _failure(gettext(MALFORMED), 400)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _failure(gettext(SENTENCES.get(status, MALFORMED)), status)


def _failure(sentence: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return {"error": sentence}, status
    try:
        return render_template("error.html", sentence=sentence, status=status), status
    except UNAVAILABLE:  # The menu asks who the visitor is.
        return sentence, status, {"Content-Type": "text/plain; charset=utf-8"}
