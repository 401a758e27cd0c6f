"""The practice page and what it asks the server for."""

from typing import Any

from flask import Blueprint, Flask, render_template, request

from webapp.drills.prompt import find_prompt, typed_prompts
from webapp.drills.sources import OWN_GROUP, find_set, own_sets, shown_title
from webapp.features.practice import recordings
from webapp.mandarin.sets import builtin_groups
from webapp.mandarin.target import MAX_TEXT_LENGTH
from webapp.web.writing import headword

WORDS_ON_PAGE = 50

blueprint = Blueprint("practice", __name__)


def init_app(app: Flask) -> None:
    """Add the page, and the routes to what is kept of the visitor's voice."""
    app.register_blueprint(blueprint)
    app.register_blueprint(recordings.blueprint)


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
