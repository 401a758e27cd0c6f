"""The practice page and what it asks the server for."""

from typing import Any

from flask import Blueprint, Flask, abort, render_template, request
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.drills.prompt import Prompt, find_prompt, prompt_in, typed_prompt, typed_prompts
from webapp.drills.set_progress import progress_in
from webapp.drills.sources import OWN_GROUP, find_set, own_sets, shown_title
from webapp.drills.tables import Attempt
from webapp.features.practice import build_up, recordings
from webapp.mandarin.sets import builtin_groups, builtin_sets
from webapp.mandarin.target import MAX_TEXT_LENGTH, Target, other_readings
from webapp.storage.database import db
from webapp.web.writing import headword, phonetic

WORDS_ON_PAGE = 50

blueprint = Blueprint("practice", __name__)


def init_app(app: Flask) -> None:
    """Add the page, and the routes to what is kept of the visitor's voice."""
    app.register_blueprint(blueprint)
    app.register_blueprint(recordings.blueprint)


@blueprint.get("/")
def page() -> str:
    """Choose a word, say it, see the verdict."""
    own = own_sets()
    return render_template(
        "practice/page.html",
        groups=builtin_groups(),
        own_group=OWN_GROUP,
        own_sets=own,
        last_set_id=_last_practised([*builtin_sets(), *(each.id for each in own)]),
        max_text_length=MAX_TEXT_LENGTH,
    )


def _last_practised(set_ids: list[str]) -> str | None:
    own = select(Attempt.set_id).filter_by(person_id=visitor().id)
    latest = own.where(Attempt.set_id.in_(set_ids)).order_by(Attempt.created_at.desc())
    return db.session.scalar(latest.limit(1))


@blueprint.get("/guide")
def guide() -> str:
    """How to read the chart and the verdicts."""
    return render_template("practice/guide.html")


@blueprint.get("/api/sets/<set_id>")
def set_items(set_id: str) -> dict[str, Any]:
    """The page of a set's words that holds the word numbered `item`, or the visitor's `place`."""
    drill_set = find_set(set_id)
    progress = progress_in(visitor(), drill_set)
    unnumbered = progress.place if request.args.get("item") == "place" else 0
    first = max(request.args.get("item", unnumbered, type=int), 0) // WORDS_ON_PAGE * WORDS_ON_PAGE
    targets = [item.target() for item in drill_set.items[first : first + WORDS_ON_PAGE]]
    return {
        "id": drill_set.id,
        "title": shown_title(drill_set),
        "is_dialogue": drill_set.is_dialogue,
        "size": len(drill_set.items),
        "first": first,
        "items": [headword(target) for target in targets],
        "progress": progress.to_json(),
    }


@blueprint.get("/api/sets/<set_id>/<int:index>")
def set_prompt(set_id: str, index: int) -> dict[str, Any]:
    """One word of a set."""
    return find_prompt({"set": set_id, "item": index}).to_json()


@blueprint.get("/api/readings")
def text_prompts() -> dict[str, Any]:
    """The ways to read what the visitor typed."""
    return {"prompts": [prompt.to_json() for prompt in typed_prompts(request.args["text"])]}


@blueprint.get("/api/other-readings")
def character_readings() -> dict[str, Any]:
    """The prompt with one character in each of its other readings."""
    prompt, index = _asked_syllable()
    others = other_readings(prompt.target, index)
    return {"readings": [_reading(prompt.target, other, index) for other in others]}


@blueprint.get("/api/build-up")
def build_up_steps() -> dict[str, Any]:
    """The steps from one word of a phrase to the whole of it."""
    return {"prompts": [step.to_json() for step in build_up.steps(*_asked_syllable())]}


def _asked_syllable() -> tuple[Prompt, int]:
    prompt, index = prompt_in(request.args["prompt"]), request.args.get("syllable", -1, type=int)
    if not 0 <= index < len(prompt.target.syllables):
        abort(400)
    return prompt, index


def _reading(target: Target, other: Target, index: int) -> dict[str, Any]:
    """With 儿 as a syllable of its own, the other reading has one syllable more."""
    changed = other.syllables[index : index + 1 + len(other.syllables) - len(target.syllables)]
    return {"ref": typed_prompt(other).ref, "phonetic": " ".join(map(phonetic, changed))}
