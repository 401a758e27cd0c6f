"""Starting a mock test, ending it, and going through it afterwards."""

import secrets
from io import BytesIO
from typing import Any

from flask import Blueprint, Flask, abort, render_template
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.audio.decoding import decode
from webapp.audio.pcm import to_base64
from webapp.drills.attempt import outcome_of
from webapp.drills.prompt import set_prompts
from webapp.drills.sessions import close_session, open_session, own_session
from webapp.drills.sources import find_set
from webapp.drills.tables import DrillSession
from webapp.features.psc_test.marking import TRIES, answers, mark
from webapp.mandarin import psc
from webapp.messages import N_
from webapp.storage.database import db

KIND = "psc"
EARLIER_TESTS = 5

blueprint = Blueprint("psc_test", __name__)


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.get("/mock-test")
def page() -> str:
    """The rules and earlier marks; its script runs the test and the review."""
    own = (
        select(DrillSession)
        .filter_by(person_id=visitor().id, kind=KIND)
        .where(DrillSession.attempts.any())
    )
    earlier = db.session.scalars(own.order_by(DrillSession.started_at.desc()).limit(EARLIER_TESTS))
    tests = [
        (drill_session, drill_session.closed_at and mark(drill_session))
        for drill_session in earlier
    ]
    return render_template("psc_test/page.html", tests=tests)


@blueprint.post("/api/mock-tests")
def start() -> dict[str, Any]:
    """Draw a form and start the clock."""
    form = psc.mock_form(secrets.randbits(32))
    drill_session = open_session(KIND, N_("PSC mock test"), form, withholds=True)
    rules = {"seconds": psc.TIME_LIMIT_S, "tries": TRIES}
    return {"id": drill_session.id, "prompts": _prompts(drill_session), **rules}


@blueprint.post("/api/mock-tests/<test_id>/end")
def end(test_id: str) -> dict[str, Any]:
    """End the test, if it is still open, and give its mark and every verdict."""
    drill_session = _own_test(test_id)
    close_session(drill_session)
    found = answers(drill_session)
    outcomes = [found.get(at) for at in range(len(drill_session.items))]
    return {
        "mark": vars(mark(drill_session)),
        "prompts": _prompts(drill_session),
        "outcomes": [attempt and outcome_of(attempt).to_json() for attempt in outcomes],
    }


@blueprint.get("/api/mock-tests/<test_id>/<int:position>")
def recording(test_id: str, position: int) -> dict[str, Any]:
    """The samples of the try that counted. A guest's are not kept."""
    attempt = answers(_own_test(test_id)).get(position)
    kept = attempt.recording if attempt else None
    return {"pcm": kept and to_base64(decode(BytesIO(kept.flac)))}


def _own_test(test_id: str) -> DrillSession:
    drill_session = own_session(test_id)
    return drill_session if drill_session.kind == KIND else abort(404)


def _prompts(drill_session: DrillSession) -> list[dict[str, Any]]:
    form = find_set(drill_session.set_id)
    return [prompt.to_json() for prompt in set_prompts(form, 0, len(form.items))]
