"""Uploaded files stay in memory, so that no recording reaches a temporary file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from threading import BoundedSemaphore
from typing import IO, Any, BinaryIO, cast
from urllib.parse import unquote_to_bytes

from flask import Flask, Request, abort, current_app, request
from werkzeug.datastructures import MultiDict
from werkzeug.formparser import FormDataParser

from webapp.messages import N_, InputError

MAX_UPLOAD_MB = 25
LARGE_UPLOAD_BYTES = 1_000_000  # Above anything that the page records.
LARGE_UPLOADS_AT_ONCE = 3
QUEUE_S = 10
MAX_FORM_FIELDS = 10_000
PIECE = re.compile(rb".{1,50000}[^%]*", re.DOTALL)  # It never ends inside an escape.

TOO_LARGE = N_("That file is over %(limit)s MB. Trim it to the words you said, or save it as MP3.")


class FrugalParser(FormDataParser):
    """Decodes a form piece by piece, and keeps files in memory.

    In one go, 5 MB of escapes take 400 MB of memory. Werkzeug would spool a file of over 500 kB
    to disk.
    """

    def __init__(self, **options: Any) -> None:
        options["stream_factory"] = lambda **_file: BytesIO()
        super().__init__(**options)

    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> Any:
        if mimetype != "application/x-www-form-urlencoded":
            return super().parse(stream, mimetype, content_length, options)
        fields = stream.read().replace(b"+", b" ").split(b"&", MAX_FORM_FIELDS)
        if len(fields) > MAX_FORM_FIELDS:
            abort(413)
        pairs = (field.partition(b"=") for field in fields if field)
        form = MultiDict((_unescaped(name), _unescaped(value)) for name, _, value in pairs)
        return stream, form, MultiDict()


def _unescaped(text: bytes) -> str:
    return b"".join(map(unquote_to_bytes, PIECE.findall(text))).decode(errors="replace")


class MemoryRequest(Request):
    """A request whose form that parser reads."""

    form_data_parser_class = FrugalParser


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
