"""The listening page, its rounds of questions, and the answers."""

import random
from typing import Any

from flask import Blueprint, Flask, abort, render_template
from wtforms import (
    IntegerField,
)

from webapp.accounts.identity import stored_visitor
from webapp.drills.forms import utc_offset_field
from webapp.drills.prompt import set_prompts
from webapp.features.listening.tables import ListeningAnswer
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.sets import builtin_sets, four_tones
from webapp.storage.database import db
from webapp.web.forms import Form

QUESTIONS = 12
CHOICES = {"tones": range(len(FULL_TONES)), "neutral": range(2)}
# Everyday syllables that are words in all four tones.
SYLLABLES = "ma ba da ya wan tang wen shi yi wu yu qi xi ji bao fan fang tu zhu yan"

blueprint = Blueprint("listening", __name__)


class AnswerForm(Form):
    answer = IntegerField("")
    chosen = IntegerField("")
    utc_offset_min = utc_offset_field()


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.get("/listening")
def page() -> str:
    """Choose a drill and answer its questions."""
    return render_template("listening/page.html")


@blueprint.get("/api/listening/<drill>")
def questions(drill: str) -> dict[str, Any]:
    """A shuffled round in which every answer is as common as any other."""
    draw = {"tones": _which_tone, "neutral": _neutral_or_full}.get(drill) or abort(404)
    drawn = draw()
    random.shuffle(drawn)
    return {"questions": drawn}


@blueprint.post("/api/listening/<drill>")
def keep_answer(drill: str) -> dict[str, Any]:
    """Count an answer in the visitor's own progress. Nobody else sees it, so it is trusted."""
    choices = CHOICES.get(drill) or abort(404)
    form = AnswerForm().read()
    answer, chosen = form.answer.data, form.chosen.data
    if answer not in choices or chosen not in choices:
        abort(400)
    person = stored_visitor()
    person.lock()
    person.utc_offset_min = form.utc_offset_min.data
    db.session.add(
        ListeningAnswer(
            person_id=person.id, day=person.today(), drill=drill, answer=answer, chosen=chosen
        )
    )
    return {}


def _which_tone() -> list[dict[str, Any]]:
    """`contrasts` holds the syllable in each tone, to compare after answering."""
    drawn = []
    for at, syllable in enumerate(random.sample(SYLLABLES.split(), QUESTIONS)):
        tones = [each.to_json() for each in set_prompts(four_tones(syllable), 0, len(FULL_TONES))]
        answer = at % len(tones)
        drawn.append({"prompt": tones[answer], "answer": answer, "contrasts": tones})
    return drawn


def _neutral_or_full() -> list[dict[str, Any]]:
    """Both answers follow every first tone, so that the first syllable gives nothing away."""
    drawn = []
    for at in range(QUESTIONS):
        answer = at % 2
        second = random.choice(FULL_TONES) if answer else NEUTRAL
        pair = builtin_sets()[f"pair-{FULL_TONES[at // 2 % len(FULL_TONES)]}-{second}"]
        [prompt] = set_prompts(pair, random.randrange(len(pair.items)), 1)
        drawn.append({"prompt": prompt.to_json(), "answer": answer, "contrasts": []})
    return drawn
