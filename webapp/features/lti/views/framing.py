"""Pages that a course may show in a frame, where there are no cookies and no microphone."""

from flask import Blueprint, Response, render_template, session
from flask.typing import ResponseReturnValue

from webapp.messages import InputError
from webapp.web.language import explain
from webapp.web.security import CONTENT_SECURITY_POLICY

# Any page may frame them, since they never act for whoever is signed in. Their forms lead to the
# platform, which may pass the browser on.
POLICY = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors *").replace(
    "form-action 'self'", "form-action *"
)


def framed(name: str) -> Blueprint:
    """A blueprint for such pages."""
    blueprint = Blueprint(name, __name__)
    blueprint.register_error_handler(InputError, refusal)
    blueprint.after_request(_allow_frames)
    return blueprint


def refusal(error: InputError) -> ResponseReturnValue:
    """The cause, on a page with no menu."""
    return render_template("lti/refused.html", sentence=explain(error)), 400


def _allow_frames(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    # A request from another site comes without the visitor's cookie, and must not replace it.
    session.modified = False
    return response
