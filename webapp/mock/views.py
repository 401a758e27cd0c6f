"""Starting a mock test, ending it, and going through it afterwards."""

import secrets
from io import BytesIO
from typing import Any

from flask import Blueprint, abort, render_template
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.audio.decoding import decode
from webapp.audio.pcm import to_base64
from webapp.mandarin import psc
from webapp.messages import N_
from webapp.mock.marking import answers, mark
from webapp.practice.attempt import outcome_of
from webapp.practice.prompt import set_prompts
from webapp.practice.sittings import close_sitting, open_sitting, own_sitting
from webapp.practice.sources import find_set
from webapp.practice.tables import Sitting
from webapp.storage.database import db

KIND = "psc"
EARLIER_TESTS = 5

blueprint = Blueprint("mock", __name__)


@blueprint.get("/mock-test")
def page() -> str:
    """The rules and earlier marks; its script runs the test and the review."""
    own = select(Sitting).filter_by(person_id=visitor().id, kind=KIND).where(Sitting.attempts.any())
    earlier = db.session.scalars(own.order_by(Sitting.started_at.desc()).limit(EARLIER_TESTS))
    tests = [(sitting, sitting.closed_at and mark(sitting)) for sitting in earlier]
    return render_template("mock/page.html", tests=tests)


@blueprint.post("/api/mock-tests")
def start() -> dict[str, Any]:
    """Draw a form and start the clock."""
    form = psc.mock_form(secrets.randbits(32))
    sitting = open_sitting(KIND, N_("PSC mock test"), form, withholds=True)
    return {"id": sitting.id, "seconds": psc.TIME_LIMIT_S, "prompts": _prompts(sitting)}


@blueprint.post("/api/mock-tests/<test_id>/end")
def end(test_id: str) -> dict[str, Any]:
    """End the test, if it is still open, and give its mark and every verdict."""
    sitting = _own_test(test_id)
    close_sitting(sitting)
    found = answers(sitting)
    outcomes = [found.get(at) for at in range(len(sitting.items))]
    return {
        "mark": vars(mark(sitting)),
        "prompts": _prompts(sitting),
        "outcomes": [attempt and outcome_of(attempt) for attempt in outcomes],
    }


@blueprint.get("/api/mock-tests/<test_id>/<int:position>")
def recording(test_id: str, position: int) -> dict[str, Any]:
    """The samples of the try that counted. A guest's are not kept."""
    attempt = answers(_own_test(test_id)).get(position)
    kept = attempt.recording if attempt else None
    return {"pcm": kept and to_base64(decode(BytesIO(kept.flac)))}


def _own_test(test_id: str) -> Sitting:
    sitting = own_sitting(test_id)
    return sitting if sitting.kind == KIND else abort(404)


def _prompts(sitting: Sitting) -> list[dict[str, Any]]:
    form = find_set(sitting.set_id)
    return [prompt.to_json() for prompt in set_prompts(form, 0, len(form.items))]
