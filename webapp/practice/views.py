"""The practice page and what it asks the server for."""

import json
from typing import Any

from flask import Blueprint, abort, render_template, request

from webapp import capacity
from webapp.audio.decoding import decode
from webapp.audio.live import find_utterance
from webapp.audio.pcm import to_base64
from webapp.mandarin.sets import builtin_groups
from webapp.practice.prompt import MAX_TEXT_LENGTH, find_prompt, typed_prompts
from webapp.practice.sources import OWN_GROUP, find_set, own_sets, shown_title
from webapp.submissions import read_submission
from webapp.uploads import uploaded_file
from webapp.writing import headword

WORDS_ON_PAGE = 50

blueprint = Blueprint("practice", __name__)


@blueprint.get("/")
def page() -> str:
    """Choose a word, say it, see the verdict."""
    return render_template(
        "practice/page.html",
        groups=builtin_groups(),
        own_group=OWN_GROUP,
        own_sets=own_sets(),
        max_text_length=MAX_TEXT_LENGTH,
    )


@blueprint.get("/guide")
def guide() -> str:
    """How to read the chart and the verdicts."""
    return render_template("practice/guide.html")


@blueprint.get("/api/sets/<set_id>")
def set_items(set_id: str) -> dict[str, Any]:
    """The page of a set's words that holds the word numbered `item`."""
    drill_set = find_set(set_id)
    first = max(request.args.get("item", 0, type=int), 0) // WORDS_ON_PAGE * WORDS_ON_PAGE
    targets = [item.target() for item in drill_set.items[first : first + WORDS_ON_PAGE]]
    return {
        "id": drill_set.id,
        "title": shown_title(drill_set),
        "size": len(drill_set.items),
        "first": first,
        "items": [headword(target) for target in targets],
    }


@blueprint.get("/api/sets/<set_id>/<int:index>")
def set_prompt(set_id: str, index: int) -> dict[str, Any]:
    """One word of a set."""
    return find_prompt({"set": set_id, "item": index}).to_json()


@blueprint.get("/api/readings")
def text_prompts() -> dict[str, Any]:
    """The ways to read what the visitor typed."""
    return {"prompts": [prompt.to_json() for prompt in typed_prompts(request.args["text"])]}


@blueprint.post("/api/attempts")
def upload_attempt() -> dict[str, Any]:
    """Judge a whole recording: a file, or a live one whose socket failed."""
    with uploaded_file("audio") as file:
        try:
            message = json.loads(request.form["attempt"])
        except (ValueError, RecursionError):
            abort(400)
        capacity.require_room()
        submission = read_submission(message)
        samples = decode(file)
    utterance = find_utterance(samples, submission.syllables) if "live" in request.form else None
    with capacity.verdicts.turn():
        outcome = submission.judge(samples, utterance)
    # The browser may be unable to play its own file (AMR), so it gets what was judged.
    return outcome if utterance else outcome | {"pcm": to_base64(samples)}
