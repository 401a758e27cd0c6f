"""Uploaded files stay in memory, so that no recording reaches a temporary file."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from threading import BoundedSemaphore
from typing import BinaryIO, cast

from flask import Flask, Request, abort, current_app, request

from webapp.messages import N_, InputError

MAX_UPLOAD_MB = 25
LARGE_UPLOAD_BYTES = 1_000_000  # Above anything that the page records.
LARGE_UPLOADS_AT_ONCE = 3
QUEUE_S = 10

TOO_LARGE = N_("That file is over %(limit)s MB. Trim it to the words you said, or save it as MP3.")


class MemoryRequest(Request):
    """Werkzeug would otherwise spool a file of over 500 kB to disk."""

    def _get_file_stream(self, *args: object, **kwargs: object) -> BytesIO:
        return BytesIO()


def init_app(app: Flask) -> None:
    """Bound the memory that uploads can take."""
    app.request_class = MemoryRequest
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_MB * 1_000_000 + 10_000  # Room for the fields.
    app.extensions["large_uploads"] = BoundedSemaphore(LARGE_UPLOADS_AT_ONCE)
    app.jinja_env.globals["max_upload_mb"] = MAX_UPLOAD_MB


@contextmanager
def uploaded_file(field: str) -> Iterator[BinaryIO]:
    """The file in this form field. Enter this before reading `request.form`."""
    size = request.content_length or abort(411)
    if size > current_app.config["MAX_CONTENT_LENGTH"]:
        raise InputError(TOO_LARGE, limit=MAX_UPLOAD_MB)
    turns = current_app.extensions["large_uploads"]
    large = size > LARGE_UPLOAD_BYTES
    if large and not turns.acquire(timeout=QUEUE_S):
        abort(503)
    try:
        with request.files[field].stream as stream:
            yield cast(BinaryIO, stream)
    finally:
        if large:
            turns.release()
