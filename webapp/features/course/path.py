"""Where a person is on the path to their goal."""

from dataclasses import dataclass

from webapp.accounts.tables import Person
from webapp.drills.set_progress import SetProgress, progress_in_each
from webapp.features.course.tables import ChosenGoal
from webapp.mandarin.course import Goal, Stage, goals
from webapp.mandarin.drill import DrillSet
from webapp.mandarin.sets import builtin_sets
from webapp.storage.database import db


@dataclass(frozen=True)
class Path:
    """A goal's sets with someone's progress in each. Those before `start` were passed over."""

    goal: Goal
    start: int
    progress: dict[str, SetProgress]

    @property
    def remaining(self) -> list[DrillSet]:
        """The sets still to do, in order."""
        ahead = self.goal.path[self.start :]
        return [builtin_sets()[set_id] for set_id in ahead if not self.progress[set_id].done]

    @property
    def current(self) -> DrillSet | None:
        """The set to practise now, or None at the end of the path."""
        return next(iter(self.remaining), None)

    @property
    def stage(self) -> Stage | None:
        """The stage that `current` is in."""
        current = self.current
        return next((s for s in self.goal.stages if current and current.id in s.set_ids), None)

    @property
    def finished(self) -> set[str]:
        """The ids of the sets that are done."""
        return {set_id for set_id, progress in self.progress.items() if progress.done}

    @property
    def passed_over(self) -> tuple[str, ...]:
        """The ids of the sets before the start."""
        return self.goal.path[: self.start]


def goal_of(person: Person) -> Goal | None:
    """The goal that they chose, if any."""
    chosen = db.session.get(ChosenGoal, person.id)
    return goals().get(chosen.goal) if chosen else None


def path_of(person: Person) -> Path | None:
    """Their path, if they have chosen a goal."""
    if not (goal := goal_of(person)):
        return None
    start_id = db.session.get_one(ChosenGoal, person.id).start_set_id
    progress = progress_in_each(person, (builtin_sets()[set_id] for set_id in goal.path))
    return Path(goal, goal.path.index(start_id) if start_id in goal.path else 0, progress)


def join(person: Person, goal: Goal, place: int = 0) -> None:
    """Put them on a goal's path, at this position in `goal.path`."""
    person.lock()
    db.session.merge(ChosenGoal(person_id=person.id, goal=goal.id, start_set_id=goal.path[place]))
