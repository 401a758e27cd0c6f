"""Failures, as a sentence in the visitor's language: JSON under /api/, else a page."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from werkzeug.exceptions import HTTPException

from webapp.language import explain
from webapp.messages import N_, InputError

SENTENCES = {
    404: N_("There is nothing at this address."),
    500: N_("Something went wrong on the server. Try again."),
    503: N_("The server is busy. Try again in a moment."),
}
MALFORMED = N_("The server did not understand that request. Reload the page and try again.")


def init_app(app: Flask) -> None:
    """Answer bad input and HTTP errors."""
    app.register_error_handler(InputError, _input_error)
    app.register_error_handler(HTTPException, _http_error)


def _input_error(error: InputError) -> ResponseReturnValue:
    return _failure(explain(error), 422)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _failure(gettext(SENTENCES.get(status, MALFORMED)), status)


def _failure(sentence: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        return {"error": sentence}, status
    return render_template("error.html", sentence=sentence, status=status), status
