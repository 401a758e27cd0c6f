"""An assignment as one student does it: where the practice page meets the class's rules."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from webapp.drills.sources import OWN_GROUP, checking_withheld, finding_set
from webapp.drills.tables import ASSIGNMENT_PREFIX, Attempt
from webapp.features.classroom import standings
from webapp.features.classroom.access import given_assignments, taught_assignments
from webapp.features.classroom.points import Points, points_for
from webapp.features.classroom.results import Cell, Row, Try, results
from webapp.features.classroom.tables import Answer, Assignment, Standing, Student
from webapp.mandarin.drill import DrillSet
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db

NO_TRIES_LEFT = N_("You have used every try for this word.")
CLOSED = N_("This test is closed. Your teacher will release the results.")
NO_FILES = N_("This test takes no files. Record the word with the microphone.")
WITHDRAWN = N_("This assignment is no longer yours to do.")


@dataclass
class Work:
    """The visitor's part in an assignment."""

    assignment: Assignment
    student: Student

    @cached_property
    def cells(self) -> Row:
        """What they have handed in."""
        return results(self.assignment, self.student.id)[self.student.id]

    @cached_property
    def standing(self) -> Standing | None:
        """Their stored totals."""
        return db.session.get(Standing, (self.assignment.id, self.student.id))

    @property
    def has_news(self) -> bool:
        """Whether there is a mark, a reply or a release that they have not seen."""
        return bool(self.standing and self.standing.news_at) and not self.withholds

    @property
    def points(self) -> Points | None:
        """Their points so far, if they may see any."""
        return None if self.withholds else points_for(self.assignment, self.standing)

    @property
    def withholds(self) -> bool:
        """Whether they may not see their verdicts yet."""
        return self.assignment.withholds_from(self.student.id)

    @property
    def due_at(self) -> datetime | None:
        """The class's due date, unless a test was reopened for them."""
        return (self.assignment.reopening(self.student.id) or self.assignment).due_at

    @property
    def takes_answers(self) -> bool:
        """Whether what they say now is handed in."""
        own_time = self.assignment.reopening(self.student.id)
        if own_time and own_time.due_at > now():
            return not self.assignment.classroom.archived_at
        return self.assignment.takes_answers

    @property
    def takes_files(self) -> bool:
        """A file may be anyone's voice, so a test takes one only if its teacher says so."""
        return self.assignment.takes_files or not self.withholds

    @property
    def done(self) -> set[int]:
        """The positions of the words that they have got through."""
        return {at for at, cell in self.cells.items() if cell.is_done(self.assignment)}

    @property
    def next_position(self) -> int | None:
        """The first word that is still to do."""
        return min(set(range(self.assignment.size)) - self.done, default=None)

    @property
    def is_pending(self) -> bool:
        """Whether there is more to do, and it can still be done."""
        return self.takes_answers and self.next_position is not None

    def tries_left(self, position: int) -> int | None:
        """None where there is no limit: in practice, and once a test is released."""
        assignment = self.assignment
        if assignment.tries is None or not self.withholds:
            return None
        used = self.cells.get(position, Cell.of([])).used
        return assignment.tries - used if self.takes_answers else 0

    def hand_in(self, attempt: Attempt, position: int) -> None:
        """Make an attempt their answer, or refuse it. The caller holds the speaker's lock.

        After a test's release, and in an archived class, it is practice of their own.
        """
        if self.tries_left(position) == 0:
            raise InputError(NO_TRIES_LEFT if self.takes_answers else CLOSED)
        if not self.takes_answers:
            return
        if attempt.source == "file" and not self.takes_files:
            raise InputError(NO_FILES)
        earlier = self.cells.get(position, Cell.of([])).tries
        syllables = attempt.result["syllables"]
        answer = Answer(
            attempt=attempt,
            assignment_id=self.assignment.id,
            student_id=self.student.id,
            position=position,
            number=len(earlier) + 1,
            late=self.assignment.is_overdue and not self.assignment.is_test,
            verdicts=attempt.verdicts,
            heard=attempt.heard,
            certainty=min((syllable["confidence"] for syllable in syllables), default=0),
        )
        added = Try(attempt.id, answer.verdicts, answer.heard, answer.certainty, answer.late)
        self.cells[position] = Cell.of([*earlier, added])
        standings.update(self.assignment, self.student.id, self.cells)
        db.session.add(answer)


def all_work() -> list[Work]:
    """Everything that the visitor has been given, the soonest due first."""
    order = Assignment.due_at.is_(None), Assignment.due_at, Assignment.created_at
    theirs = (Standing.assignment_id == Assignment.id) & (Standing.student_id == Student.id)
    given = given_assignments().add_columns(Standing).outerjoin(Standing, theirs)
    works = []
    for assignment, student, standing in db.session.execute(given.order_by(*order)):
        works.append(Work(assignment, student))
        works[-1].standing = standing  # Or each would ask for its own.
    return works


def find_work(assignment_id: str) -> Work | None:
    """The visitor's part in this assignment as it stands now, whatever was loaded earlier."""
    given = given_assignments().where(Assignment.id == assignment_id)
    found = db.session.execute(given.execution_options(populate_existing=True)).first()
    return Work(*found) if found else None


def work_named(set_id: str) -> Work | None:
    """The visitor's work, if the set is an assignment. Its teacher may try it out, and has none."""
    if not set_id.startswith(ASSIGNMENT_PREFIX):
        return None
    assignment_id = set_id.removeprefix(ASSIGNMENT_PREFIX)
    work = find_work(assignment_id)
    if not work and not db.session.scalar(taught_assignments().filter_by(id=assignment_id)):
        raise InputError(WITHDRAWN)
    return work


@finding_set.connect
def _assignment_set(set_id: str) -> DrillSet | None:
    """The assignment, if the set is one. It must be the visitor's to do, or to mark."""
    if not set_id.startswith(ASSIGNMENT_PREFIX):
        return None
    work_named(set_id)
    assignment = db.session.get_one(Assignment, set_id.removeprefix(ASSIGNMENT_PREFIX))
    return DrillSet(set_id, assignment.title, OWN_GROUP, assignment.items)


@checking_withheld.connect
def _is_unreleased_test(set_id: str) -> bool:
    work = work_named(set_id)
    return work is not None and work.withholds
