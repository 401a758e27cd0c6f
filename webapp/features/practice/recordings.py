"""What the server keeps of the visitor's voice: their recordings and their pitch range."""

from io import BytesIO

from flask import Blueprint, Response, send_file
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.drills.tables import Attempt, Recording
from webapp.storage.database import db

blueprint = Blueprint("recordings", __name__)


@blueprint.get("/api/attempts/<attempt_id>/audio")
def audio(attempt_id: str) -> Response:
    """One of their own recordings."""
    own = select(Recording.flac).join(Attempt).filter_by(id=attempt_id, person_id=visitor().id)
    response = send_file(BytesIO(db.one_or_abort(own)), "audio/flac")
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.delete("/api/voice")
def forget_voice() -> dict[str, None]:
    """Learn their range afresh."""
    visitor().voice = None
    return {"profile": None}
