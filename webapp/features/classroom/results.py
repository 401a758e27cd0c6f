"""Each student's result on each word. Where the teacher has marked an answer, their mark stands."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from webapp.features.classroom.tables import Answer, Assignment
from webapp.scoring.result import Verdict
from webapp.storage.database import db

FREE_UNSCORABLE = 3
VERDICTS: dict[str, Verdict] = {"c": "correct", "f": "faulty", "w": "wrong"}


class Try(NamedTuple):
    """The columns of an answer that results need."""

    attempt_id: str
    verdicts: str
    heard: str
    certainty: float
    teacher_verdicts: str
    teacher_heard: str
    comment: str
    marked_at: datetime | None
    second_look: bool
    late: bool

    @property
    def final(self) -> str:
        """The verdicts that stand. Empty if neither the machine nor the teacher judged it."""
        return self.teacher_verdicts or self.verdicts

    @property
    def verdict(self) -> Verdict:
        """A judged word's verdict: that of its worst syllable."""
        return VERDICTS[max(self.final)]  # c, f and w run from best to worst.


class Cell(NamedTuple):
    """One student's recordings of one word, oldest first, and the two that are their result."""

    tries: list[Try]
    first: Try | None
    best: Try | None

    @classmethod
    def of(cls, tries: list[Try]) -> Cell:
        """Of equally good tries, the earliest is the best."""
        judged = [each for each in tries if each.final]
        if len(judged) < 2:
            only = judged[0] if judged else None
            return cls(tries, only, only)
        return cls(tries, judged[0], min(judged, key=lambda t: sorted(t.final, reverse=True)))

    @property
    def counting(self) -> tuple[Try | None, Try]:
        """The tries that make its result: the first and the best, or the last if none is judged."""
        return self.first, self.best or self.tries[-1]

    @property
    def used(self) -> int:
        """How many of a test's tries it has cost."""
        unscorable = sum(not each.verdicts for each in self.tries)
        return len(self.tries) - min(unscorable, FREE_UNSCORABLE)

    def is_done(self, assignment: Assignment) -> bool:
        """Whether the student can move on. It gives away nothing of a verdict or a mark."""
        is_spent = assignment.tries is not None and self.used >= assignment.tries
        return is_spent or any(each.verdicts for each in self.tries)


Row = dict[int, Cell]  # By the word's position. A word that was never tried is absent.


def results(assignment: Assignment, student_id: str | None = None) -> dict[str, Row]:
    """A row for any student's id: those of all who have answered, or of just one."""
    columns = (getattr(Answer, field) for field in Try._fields)
    answers = select(Answer.student_id, Answer.position, *columns)
    answers = answers.where(Answer.assignment_id == assignment.id)
    if student_id:
        answers = answers.where(Answer.student_id == student_id)
    answers = answers.order_by(Answer.student_id, Answer.position, Answer.number)
    tries: dict[tuple[str, int], list[Try]] = defaultdict(list)
    for found in db.session.connection().execute(answers):
        tries[found[:2]].append(Try._make(found[2:]))
    rows: dict[str, Row] = defaultdict(dict)
    for (student, position), theirs in tries.items():
        rows[student][position] = Cell.of(theirs)
    return rows


def count_correct(tries: Iterable[Try | None]) -> int:
    """How many were wholly right."""
    return sum(each is not None and each.verdict == "correct" for each in tries)
