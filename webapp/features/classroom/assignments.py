"""Giving an assignment, ending or reopening a test, and taking an assignment back."""

import time
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import defer

from webapp.drills import review
from webapp.drills.tables import Attempt
from webapp.features.classroom.access import require_active
from webapp.features.classroom.points import points_changed, set_rule
from webapp.features.classroom.standings import count_syllables
from webapp.features.classroom.tables import (
    Answer,
    Assignment,
    Classroom,
    Reopening,
    Standing,
    Student,
)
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
USUAL_POINTS = 10
END_EVERY_S = 10  # How long a reopened test's points may wait after its due date.
LONGEST_WORD = 4  # Syllables, as in an idiom. Anything longer is called a phrase.


def create_assignment(
    classroom: Classroom,
    title: str,
    items: Sequence[Item],
    *,
    due_at: datetime | None = None,
    tries: int | None = None,
    students: Sequence[Student] | None = None,
    instructions: str = "",
    rule: str | None = "best",
    points: int = USUAL_POINTS,
) -> Assignment:
    """Give these words to some students, or to the whole class.

    `tries` makes a test. `rule` is one of `points.RULES`, or None for no points. Items that have
    speakers make a dialogue.
    """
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
    lengths = [len(item.target().syllables) for item in items]
    assignment = Assignment(
        media_list=editing.frozen_copy(classroom.teacher, with_media) if with_media.items else None,
        classroom=classroom,
        tries=tries,
        due_at=due_at,
        kind="phrases" if max(lengths) > LONGEST_WORD else "words",
        size=len(items),
        syllables=count_syllables(items),
        item_fields=[vars(item) for item in items],
    )
    if DrillSet("", title, "", items).is_dialogue:
        assignment.kind = "dialogue"
    describe(assignment, title, instructions, students)
    db.session.add(assignment)
    db.session.flush()
    set_rule(assignment, rule, points)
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
    """End a test, and let its students see their verdicts, but for any who still have time.

    A class has too many attempts for one transaction, so it commits before each student. Doing
    it again changes nothing.
    """
    for student in [each.student for each in assignment.reopenings]:
        _end_if_due(assignment, student)
    if not assignment.released_at:
        assignment.released_at = now()
        _tell(assignment)
    worked_s = 0.0
    for student in assignment.classroom.students:
        commit()
        # SQLite has no queue for its one writer: others get in only if they find it free.
        time.sleep(worked_s / 2)
        started = time.monotonic()
        if not assignment.withholds_from(student.id):
            show_verdicts(student, assignment)
        worked_s = time.monotonic() - started


def reopen(assignment: Assignment, student: Student, due_at: datetime | None) -> None:
    """Let one student use the tries that they have left, until `due_at`."""
    require_active(assignment.classroom)
    if not due_at or due_at < now():
        raise InputError(N_("Choose a time that has not passed."))
    student.person.lock()
    if reopening := assignment.reopening(student.id):
        reopening.due_at = due_at
    else:
        assignment.reopenings.append(Reopening(student_id=student.id, due_at=due_at))
    if standing := db.session.get(Standing, (assignment.id, student.id)):
        standing.news_at = None


def end_reopening(assignment: Assignment, student: Student) -> None:
    """Treat them as the class again: if it has its results, they get theirs."""
    student.person.lock()
    assignment.reopenings = [r for r in assignment.reopenings if r.student_id != student.id]
    if not assignment.withholds:
        show_verdicts(student, assignment)
        _tell(assignment, student.id)


def end_due_reopenings() -> None:
    """End each reopened test whose time is up. Several servers may do this at once."""
    due = (
        select(Assignment, Student).select_from(Reopening).join(Assignment).join(Reopening.student)
    )
    for assignment, student in db.session.execute(due.where(Reopening.due_at <= now())).all():
        _end_if_due(assignment, student)
        commit()


def delete_assignment(assignment: Assignment) -> None:
    """Delete it with its marks. Each student keeps their attempts, as practice."""
    if assignment.is_test:
        assignment.reopenings = []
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


def _end_if_due(assignment: Assignment, student: Student) -> None:
    """It is read under their lock, since the teacher may just have given them longer."""
    student.person.lock()
    db.session.expire_all()
    if (reopening := assignment.reopening(student.id)) and reopening.due_at <= now():
        end_reopening(assignment, student)


def _tell(assignment: Assignment, student_id: str | None = None) -> None:
    """Results are out, for one student or for all whose test is not reopened."""
    later = [each.student_id for each in assignment.reopenings]
    whose = Standing.student_id == student_id if student_id else Standing.student_id.not_in(later)
    told = update(Standing).where(Standing.assignment_id == assignment.id, whose)
    db.session.execute(told.values(news_at=now()))
    points_changed.send(assignment, student_id=student_id)
