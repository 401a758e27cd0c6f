"""Giving a game to a child or a class, and seeing how much was played. Never how well."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from flask_babel import gettext
from sqlalchemy import ColumnElement, func, select

from webapp.features.classroom.given_games import GivenGame, listing_games
from webapp.features.classroom.tables import Classroom, Student
from webapp.features.games.forms import ALL_TONES, MAX_ROUNDS, TaskForm
from webapp.features.games.levels import LEVELS
from webapp.features.games.players import Player
from webapp.features.games.tables import Round, Task, TaskRound, Turn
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
    tones = "".join(tone for tone in ALL_TONES if tone in form.tone.data)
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


def title(task: Task) -> str:
    """Its level, and its tones where they narrow it, in the visitor's language."""
    name = gettext(LEVELS[task.level].title) if task.level else gettext("Automatic level")
    if task.tones == ALL_TONES or (task.level and not LEVELS[task.level].chooses_tones):
        return str(name)
    return f"{name} · " + str(gettext("Tones: %(tones)s", tones=", ".join(task.tones)))


def progress(player: Player) -> list[TaskProgress]:
    """Each of the player's tasks, the newest first."""
    tasks = db.session.scalars(player.tasks()).all()
    played = _completed(player.rounds) if tasks else {}
    return [TaskProgress(task, played.get((task.id, player.person_id), 0)) for task in tasks]


def up_next(player: Player, just_played: str | None = None) -> Task | None:
    """The task just played while it is short of its aim, and then another that is."""
    to_do = {each.task.id: each.task for each in progress(player) if each.is_to_do}
    return to_do.get(just_played or "") or next(iter(to_do.values()), None)


@listing_games.connect
def class_games(classroom: Classroom) -> list[GivenGame]:
    """Each of the class's tasks, the oldest first, with every student's rounds."""
    played = _completed(Task.class_id == classroom.id)
    games = []
    for task in reversed(given(class_id=classroom.id)):
        students = [each for each in classroom.students if task.student_id in (None, each.id)]
        rounds = {each.id: played.get((task.id, each.person_id), 0) for each in students}
        games.append(GivenGame(task.id, title(task), task.created_at, task.rounds, rounds))
    return games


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


def _completed(which: ColumnElement[bool]) -> dict[tuple[str, str | None], int]:
    """How many rounds each task has from each person. A clinic's child is under None."""
    counted = (
        select(TaskRound.task_id, Round.person_id, func.count())
        .select_from(TaskRound)
        .join(Round)
        .join(Task, Task.id == TaskRound.task_id)
        .where(which, Round.earned)
        .group_by(TaskRound.task_id, Round.person_id)
    )
    return {(task_id, person_id): n for task_id, person_id, n in db.session.execute(counted)}
