"""A recording sent whole."""

import json
from typing import Any

from flask import Blueprint, abort

from webapp.audio.decoding import decode
from webapp.audio.live import find_utterance
from webapp.audio.pcm import to_base64
from webapp.recording.submissions import read_submission
from webapp.server import capacity
from webapp.server.scoring_pool import require_room, scoring_pool
from webapp.web.forms import Flag, Form, text
from webapp.web.uploads import uploaded_file

blueprint = Blueprint("upload", __name__)


class UploadForm(Form):
    """What comes with the audio: the attempt as JSON, and whether the page recorded it."""

    attempt = text()
    live = Flag()


@blueprint.post("/api/attempts")
def upload_attempt() -> dict[str, Any]:
    """Judge a whole recording: a file, or a live one whose socket failed."""
    with uploaded_file("audio") as file:
        form = UploadForm().read()
        try:
            message = json.loads(form.attempt.data)
        except ValueError, RecursionError:
            abort(400)
        require_room()
        submission = read_submission(message)
        samples = decode(file)
    utterance = None
    if form.live.data:
        utterance = scoring_pool.call(find_utterance, samples, len(submission.spellings))
    with capacity.verdicts.turn():
        outcome = submission.judge(samples, utterance).to_json()
    # The browser may be unable to play its own file (AMR), so it gets what was judged.
    return outcome if utterance else outcome | {"pcm": to_base64(samples)}
