"""Each student's result on each word. Where the teacher has marked an answer, their mark stands."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from webapp.drills.verdicts import overall
from webapp.features.classroom.tables import Answer, Assignment
from webapp.scoring.result import KINDEST_FIRST, Verdict
from webapp.storage.database import db

FREE_RECORDINGS = 3  # Of a test's word, if unjudged or unsure. More would let a student fish.
VERDICTS: dict[str, Verdict] = {verdict[0]: verdict for verdict in KINDEST_FIRST}


def is_settled(letters: str) -> bool:
    """Whether a word is a pass or a miss, and not unsure or unjudged."""
    return bool(letters) and overall(letters) != "unsure"


def credit(letters: str) -> float:
    """The syllables that are right. A faulty one is half right."""
    return letters.count("c") + letters.count("f") / 2


class Try(NamedTuple):
    """The columns of an answer that results need."""

    attempt_id: str
    verdicts: str
    heard: str
    certainty: float
    late: bool
    teacher_verdicts: str = ""
    teacher_heard: str = ""
    comment: str = ""
    marked_at: datetime | None = None
    second_look: bool = False

    @property
    def final(self) -> str:
        """The verdicts that stand. Empty if neither the machine nor the teacher judged it."""
        return self.teacher_verdicts or self.verdicts

    @property
    def verdict(self) -> Verdict:
        """The verdict that stands on a judged word."""
        return overall(self.final)

    @property
    def merit(self) -> tuple[float, int]:
        """Orders judged tries, worst first. An unsure syllable lies between faulty and correct."""
        return credit(self.final) + 0.75 * self.final.count("u"), -KINDEST_FIRST.index(self.verdict)


class Cell(NamedTuple):
    """One student's recordings of one word, oldest first, and the two that are their result."""

    tries: list[Try]
    first: Try | None
    best: Try | None

    @classmethod
    def of(cls, tries: list[Try]) -> Cell:
        """Of equally good tries, the earliest is the best.

        An unsure try is not held against anyone, so the next that is settled is the first.
        """
        judged = [each for each in tries if each.final]
        if len(judged) < 2:
            only = judged[0] if judged else None
            return cls(tries, only, only)
        first = next((each for each in judged if is_settled(each.final)), judged[0])
        return cls(tries, first, max(judged, key=lambda each: each.merit))

    @property
    def counting(self) -> tuple[Try | None, Try]:
        """The tries that make its result: the first and the best, or the last if none is judged."""
        return self.first, self.best or self.tries[-1]

    @property
    def to_hear(self) -> list[Try]:
        """The tries that wait for the teacher.

        They are those asked about, and unmarked ones that count. So is an unsure try that came
        before the first, since a mark would make it the first.
        """
        earliest = next((each for each in self.tries if each.final), None)
        return [
            each
            for each in self.tries
            if each.second_look
            or (each in (earliest, *self.counting) and (not each.marked_at or "u" in each.final))
        ]

    @property
    def is_late(self) -> bool:
        """Whether its result rests on a try made after the due date."""
        return any(each.late for each in self.counting if each)

    @property
    def used(self) -> int:
        """How many of a test's tries it has cost."""
        unsettled = sum(not is_settled(each.verdicts) for each in self.tries)
        return len(self.tries) - min(unsettled, FREE_RECORDINGS)

    def is_done(self, assignment: Assignment) -> bool:
        """Whether the student can move on. It gives away nothing of a verdict."""
        is_spent = assignment.tries is not None and self.used >= assignment.tries
        return is_spent or self.best is not None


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
