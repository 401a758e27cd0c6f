"""Giving a game to a child or a class, and seeing how much was played. Never how well."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, select

from webapp.features.classroom.tables import Student
from webapp.features.games.forms import MAX_ROUNDS, TaskForm
from webapp.features.games.history import rounds_earned
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Task, Turn
from webapp.messages import N_, InputError
from webapp.storage.database import db

MAX_TASKS = 50


@dataclass(frozen=True)
class Day:
    """A child's play on one day, in one place."""

    day: date
    at_home: bool
    rounds: int
    tries: int
    seconds: float


@dataclass(frozen=True)
class TaskProgress:
    """A task, and how many rounds of it a player has completed."""

    task: Task
    rounds: int

    @property
    def is_to_do(self) -> bool:
        """Whether they are short of its aim."""
        return self.rounds < self.task.rounds


def give(form: TaskForm, student: Student | None = None, **owner: str) -> None:
    """Store the form's task for the `child_id` or `class_id`."""
    level = form.level.data or None
    tones = "".join(tone for tone in "1234" if tone in form.tone.data)
    rounds = form.rounds.data or 0
    if not tones:
        raise InputError(N_("Choose at least one tone."))
    if not 0 < rounds <= MAX_ROUNDS:
        raise InputError(N_("Ask for 1 to %(limit)s rounds."), limit=MAX_ROUNDS)
    if len(given(**owner)) >= MAX_TASKS:
        raise InputError(N_("There are %(limit)s games already. Remove one."), limit=MAX_TASKS)
    db.session.add(Task(level=level, tones=tones, rounds=rounds, student=student, **owner))
    db.session.flush()


def given(**owner: str) -> Sequence[Task]:
    """The tasks of a `child_id` or `class_id`, the newest first."""
    tasks = select(Task).filter_by(**owner).order_by(Task.created_at.desc())
    return db.session.scalars(tasks).all()


def progress(player: Player) -> list[TaskProgress]:
    """Each of the player's tasks."""
    tasks = db.session.scalars(player.tasks()).all()
    return [TaskProgress(task, rounds_earned(player, task_id=task.id)) for task in tasks]


def rounds_played(task: Task) -> dict[str | None, int]:
    """The rounds of a task that each person has completed. A clinic's child is under None."""
    played = select(Round.person_id, func.count()).where(Round.task_id == task.id, Round.earned)
    return dict(db.session.execute(played.group_by(Round.person_id)).all())


def days_played(child_id: str) -> list[Day]:
    """Every day on which the child played, the latest first."""
    completed = func.count(Round.id.distinct()).filter(Round.earned)
    days = (
        select(Round.day, Round.at_home, completed, func.count(), func.sum(Turn.seconds))
        .join(Round.turns)
        .where(Round.child_id == child_id)
        .group_by(Round.day, Round.at_home)
        .order_by(Round.day.desc(), Round.at_home)
    )
    return [Day(*row) for row in db.session.execute(days)]
