"""Giving an assignment, ending a test, and taking an assignment back."""

import time
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import defer

from webapp.drills import review
from webapp.drills.tables import Attempt
from webapp.features.classroom.access import require_active
from webapp.features.classroom.tables import Answer, Assignment, Classroom, Student
from webapp.features.lists import editing
from webapp.mandarin.drill import DrillSet, Item
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.forms import tidy_note
from webapp.web.transactions import commit

MAX_WORDS = 500
MAX_TRIES = 10
MAX_TITLE_LENGTH = 120


def create_assignment(
    classroom: Classroom,
    title: str,
    items: Sequence[Item],
    *,
    due_at: datetime | None = None,
    tries: int | None = None,
    students: Sequence[Student] | None = None,
    instructions: str = "",
) -> Assignment:
    """Give these words to some students, or to the whole class. `tries` makes a test."""
    require_active(classroom)
    if not 0 < len(items) <= MAX_WORDS:
        raise InputError(
            N_("That is %(count)s words. An assignment has 1 to %(limit)s."),
            count=len(items),
            limit=MAX_WORDS,
        )
    if tries is not None and not 0 < tries <= MAX_TRIES:
        raise InputError(N_("A test allows 1 to %(limit)s tries a word."), limit=MAX_TRIES)
    with_media = DrillSet("", title, "", [i for i in items if i.recording_id or i.picture_id])
    assignment = Assignment(
        media_list=editing.frozen_copy(classroom.teacher, with_media) if with_media.items else None,
        classroom=classroom,
        tries=tries,
        due_at=due_at,
        size=len(items),
        item_fields=[vars(item) for item in items],
    )
    describe(assignment, title, instructions, students)
    db.session.add(assignment)
    db.session.flush()
    return assignment


def describe(
    assignment: Assignment, title: str, instructions: str, students: Sequence[Student] | None
) -> None:
    """Set what it says and whom it is for: None is the whole class."""
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        raise InputError(N_("Type a name of up to %(limit)s characters."), limit=MAX_TITLE_LENGTH)
    if students is not None and not students:
        raise InputError(N_("Choose at least one student."))
    assignment.title, assignment.instructions = title, tidy_note(instructions)
    assignment.for_everyone, assignment.chosen = students is None, list(students or ())


def release(assignment: Assignment) -> None:
    """End a test, and let its students see their verdicts.

    A class has too many attempts for one transaction, so it commits before each student. Doing
    it again changes nothing.
    """
    assignment.released_at = assignment.released_at or now()
    worked_s = 0.0
    for student in assignment.classroom.students:
        commit()
        # SQLite has no queue for its one writer: others get in only if they find it free.
        time.sleep(worked_s / 2)
        started = time.monotonic()
        show_verdicts(student, assignment)
        worked_s = time.monotonic() - started


def delete_assignment(assignment: Assignment) -> None:
    """Delete it with its marks. Each student keeps their attempts, as practice."""
    if assignment.is_test:
        release(assignment)
    if assignment.media_list:
        editing.discard(assignment.media_list)
    db.session.execute(delete(Assignment).filter_by(id=assignment.id))
    db.session.flush()


def show_verdicts(student: Student, assignment: Assignment | None = None) -> None:
    """Count a student's withheld attempts, at one assignment or all, as progress."""
    withheld = (
        select(Attempt)
        .filter_by(counted=False, status="scored")
        .join(Answer)
        .where(Answer.student_id == student.id)
        .order_by(Attempt.created_at)
        .options(*map(defer, (Attempt.result, Attempt.syllables, Attempt.profile)))
    )
    if assignment:
        withheld = withheld.where(Answer.assignment_id == assignment.id)
    student.person.lock()
    review.count(*db.session.scalars(withheld))
    db.session.flush()
