"""Dealing a round, and describing it to the page."""

from datetime import date
from random import Random
from typing import Any

from flask_babel import gettext

from webapp.drills.prompt import Prompt
from webapp.features.games import history, pitch_play, tasks
from webapp.features.games.forms import ALL_TONES
from webapp.features.games.levels import LEVELS, Step
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Task, TaskRound
from webapp.mandarin.pictures import picture_words
from webapp.mandarin.sandhi import RISING
from webapp.storage.database import db


def start_round(player: Player, level: str | None, task: Task | None, day: date) -> Round:
    """A round of a task, or else at a level, or else at the level that suits them.

    At the level of a task that is still to do, it has that task's tones. It counts towards every
    task that it fits.
    """
    automatic = history.level_of(player)
    level = (task.level if task else level) or automatic
    given = [each for each in tasks.progress(player) if (each.task.level or automatic) == level]
    task = task or next((each.task for each in given if each.is_to_do), None)
    tones = task.tones if task else ALL_TONES
    needs = history.needs(player, map(int, tones))
    round_ = Round(
        person_id=player.person_id,
        child_id=player.child_id,
        level=level,
        automatic_level=automatic,
        steps=[vars(step) for step in LEVELS[level].deal(needs, Random())],
        at_home=player.at_home,
        day=day,
    )
    db.session.add(round_)
    db.session.flush()
    db.session.add_all(
        TaskRound(task_id=each.task.id, round_id=round_.id)
        for each in given
        if set(each.task.tones) <= set(tones) or not LEVELS[level].chooses_tones
    )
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
        return shown | {"name": name, "picture": sound.picture, "mid_range": sound.is_mid_range}
    word = picture_words()[name]
    target = word.target()
    prompt = Prompt({"text": target.text, "reading": 0}, target, word.meaning)
    tones = [syllable.expected for syllable in target.syllables]
    card = prompt.to_json() | {"name": name, "picture": word.picture, "tones": tones}
    return card | {"melody": list(map(_path, card["melody"], tones, strict=False))}


def _path(contour: dict[str, Any], tone: int) -> dict[str, Any]:
    """Natives dip a little before they rise, which would make the hill look like the valley."""
    levels = contour["levels"]
    uphill = [min(levels[at:]) for at in range(len(levels))]
    return contour | {"levels": uphill if tone == RISING else levels}
