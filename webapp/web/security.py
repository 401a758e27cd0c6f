"""Headers that confine what a page may do, and the check that a change came from our page."""

import mimetypes
import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, abort, current_app, request
from flask_wtf.csrf import generate_csrf, validate_csrf
from markupsafe import Markup
from werkzeug.middleware.proxy_fix import ProxyFix
from wtforms import ValidationError

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "media-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# A view may set its own in place of any of these.
HEADERS = {
    "Cache-Control": "no-store",  # On a shared computer, Back must not show the last person's page.
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
FORM_TYPE = "application/x-www-form-urlencoded"
MAX_FORM_BYTES = 500_000
MAX_LARGE_FORM_BYTES = 5_000_000  # A character can take nine bytes.


def init_app(app: Flask) -> None:
    """Guard every request and response."""
    # The Windows registry often calls scripts plain text, which browsers then refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.after_request(_add_headers)
    app.before_request(_limit_form)
    app.config["WTF_CSRF_TIME_LIMIT"] = None  # A page may stay open for days.
    app.jinja_env.globals.update(csrf_token=generate_csrf, csrf_field=_csrf_field)


def trust_proxy(app: Flask) -> None:
    """Believe the forwarded address and scheme from the `PROXY` alone: by default, this machine.

    Call it after the sockets are set up, or they would not see them.
    """
    direct, proxy = app.wsgi_app, app.config.get("PROXY", "127.0.0.1")
    forwarded = ProxyFix(direct, x_for=1, x_proto=1)

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        chosen = forwarded if environ.get("REMOTE_ADDR") == proxy else direct
        return chosen(environ, start_response)

    app.wsgi_app = route  # type: ignore[method-assign]


def large_form[View](view: View) -> View:
    """Let a view take a form that holds a whole imported file."""
    vars(view)["max_form_bytes"] = MAX_LARGE_FORM_BYTES
    return view


def from_other_sites[View](view: View) -> View:
    """Let a view take a change with no CSRF token. It must act on its own proof, not the cookie."""
    vars(view)["takes_other_sites"] = True
    return view


def is_change() -> bool:
    """Whether the request is one that may change something."""
    return request.method not in ("GET", "HEAD", "OPTIONS") and not request.routing_exception


def check_csrf() -> None:
    """An upload sends its token as a header: its body is not read until it has its turn."""
    if _mark("takes_other_sites", False):
        return
    token = request.headers.get("X-CSRF-Token")
    if request.mimetype == FORM_TYPE:
        token = token or request.form.get("csrf_token")
    try:
        validate_csrf(token)
    except ValidationError:
        abort(400)


def _csrf_field() -> Markup:
    """With the id by which `receipts` knows the form again. Firefox must not refill that."""
    return Markup(
        '<input type="hidden" name="csrf_token" value="{}">'
        '<input type="hidden" name="form_id" value="{}" autocomplete="off">'
    ).format(generate_csrf(), secrets.token_urlsafe(16))


def _mark[T](name: str, default: T) -> T:
    """What a decorator has noted on the current view."""
    return getattr(current_app.view_functions[request.endpoint or ""], name, default)


def _limit_form() -> None:
    if is_change() and request.mimetype == FORM_TYPE:
        limit = _mark("max_form_bytes", MAX_FORM_BYTES)
        request.max_content_length = request.max_form_memory_size = limit


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
