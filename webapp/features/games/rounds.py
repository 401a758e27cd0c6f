"""Dealing a round, and describing it to the page."""

from datetime import date
from random import Random
from typing import Any

from flask_babel import gettext

from webapp.drills.prompt import Prompt
from webapp.features.games import history, pitch_play
from webapp.features.games.levels import LEVELS, Step
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Task
from webapp.mandarin.pictures import picture_words
from webapp.mandarin.pinyin import FULL_TONES
from webapp.mandarin.sandhi import RISING
from webapp.storage.database import db


def start_round(player: Player, level: str | None, task: Task | None, day: date) -> Round:
    """A round of a task, or else at a level, or else at the level that suits them."""
    level = (task.level if task else level) or history.level_of(player)
    needs = history.needs(player, map(int, task.tones) if task else FULL_TONES)
    round_ = Round(
        person_id=player.person_id,
        child_id=player.child_id,
        task_id=task.id if task else None,
        level=level,
        steps=[vars(step) for step in LEVELS[level].deal(needs, Random())],
        at_home=player.at_home,
        day=day,
    )
    db.session.add(round_)
    db.session.flush()
    return round_


def round_json(round_: Round, player: Player) -> dict[str, Any]:
    """Each step has the `ref` that the recorder sends, and the cards to show."""
    voice = history.voice_in(round_, player)
    steps = [Step(**fields) for fields in round_.steps]
    return {
        "level": round_.level,
        "voice": voice and vars(voice),
        "steps": [
            {
                "ref": {"round": round_.id, "step": position, **player.seat},
                "name": step.name,
                "cards": [_card(name) for name in step.beside or [step.name]],
            }
            for position, step in enumerate(steps)
        ],
    }


def _card(name: str) -> dict[str, Any]:
    """A word's card is also a prompt, by which the page finds a model to play."""
    if sound := pitch_play.SOUNDS.get(name):
        melody = [vars(contour) for contour in sound.melody]
        shown = {"caption": gettext(sound.caption), "melody": melody, "tones": [sound.like_tone]}
        return shown | {"name": name, "picture": sound.picture}
    word = picture_words()[name]
    prompt = Prompt({"text": f"{name} {word.pinyin}", "reading": 0}, word.target(), word.meaning)
    tones = [syllable.expected for syllable in prompt.target.syllables]
    card = prompt.to_json() | {"name": name, "picture": word.picture, "tones": tones}
    return card | {"melody": list(map(_path, card["melody"], tones, strict=False))}


def _path(contour: dict[str, Any], tone: int) -> dict[str, Any]:
    """Natives dip a little before they rise, which would make the hill look like the valley."""
    levels = contour["levels"]
    uphill = [min(levels[at:]) for at in range(len(levels))]
    return contour | {"levels": uphill if tone == RISING else levels}
