"""Games given to the sample child and the sample class, and a fortnight of made-up play."""

import random
from datetime import timedelta

from sqlalchemy import select

from webapp.commands.demo.sample_accounts import SampleAccount
from webapp.features.classroom.tables import Classroom
from webapp.features.clinic.tables import Child
from webapp.features.games import home_links
from webapp.features.games.forms import ALL_TONES
from webapp.features.games.judging import CLOSE, RIGHT, TRIED
from webapp.features.games.players import Player
from webapp.features.games.rounds import start_round
from webapp.features.games.tables import Task, Turn
from webapp.features.reports.family import weak_tones
from webapp.storage.base import now
from webapp.storage.database import db

DAYS = 14
# How many days ago the child played each round. The first was in the clinic.
CHILDS_ROUNDS = (13, 12, 12, 10, 9, 9, 6, 5, 5, 3, 2, 1, 1)
CLASS_AIM = 3


def add_sample() -> list[SampleAccount]:
    """Call it after the class and the clinic have been added. It needs no account of its own."""
    rng = random.Random(0)
    patients = select(Child).filter_by(reference=False).where(Child.consent_on.is_not(None))
    child = max(db.session.scalars(patients), key=lambda each: len(each.visits))
    tones = "".join(sorted(map(str, weak_tones(child)))) or ALL_TONES
    warm_up = _give("pitch", ALL_TONES, 3, child_id=child.id)
    drill = _give("tones", tones, 20, child_id=child.id)
    home = {"home": home_links.issue(child)}
    for number, days_ago in enumerate(CHILDS_ROUNDS):
        player = Player(child_id=child.id, seat=home if number else {})
        _play(player, warm_up if number < warm_up.rounds else drill, days_ago, rng)

    classroom = db.session.scalars(select(Classroom).order_by(Classroom.created_at)).first()
    assert classroom
    pairs = _give("pairs", "23", CLASS_AIM, class_id=classroom.id)
    for number, student in enumerate(classroom.students, 1):
        for days_ago in range(number % (CLASS_AIM + 1), 0, -1):
            _play(Player(person_id=student.person_id), pairs, days_ago, rng)
    db.session.commit()
    return []


def _give(level: str, tones: str, rounds: int, **owner: str) -> Task:
    task = Task(level=level, tones=tones, rounds=rounds, **owner)
    task.created_at = now() - timedelta(days=DAYS)
    db.session.add(task)
    db.session.flush()
    return task


def _play(player: Player, task: Task, days_ago: int, rng: random.Random) -> None:
    """The turns hold no pitch, so a visitor who plays is heard in their own range."""
    when = now() - timedelta(days=days_ago)
    round_ = start_round(player, None, task, when.date())
    round_.created_at, round_.earned = when, True
    round_.turns = [
        Turn(
            position=position,
            stars=rng.choice([TRIED, CLOSE, RIGHT, RIGHT]),
            seconds=rng.uniform(8, 16),
            created_at=when,
        )
        for position in range(len(round_.steps))
    ]
