"""How far a class has come with each assignment, counted in the database."""

from dataclasses import dataclass

from sqlalchemy import Integer, cast, func, select

from webapp.classroom.results import FREE_UNSCORABLE
from webapp.classroom.tables import Answer, Assignment
from webapp.progress.accuracy import Share
from webapp.storage.database import db


@dataclass
class Summary:
    """The students who have finished, and the second looks that wait."""

    finished: Share
    second_looks: int


def summary(assignment: Assignment) -> Summary:
    """A word is finished as `Cell.is_done` has it."""
    is_done = func.max(Answer.verdicts) != ""
    if assignment.tries:
        is_done |= func.count() >= assignment.tries + FREE_UNSCORABLE
    cells = (
        select(
            Answer.student_id,
            cast(is_done, Integer).label("done"),
            func.sum(cast(Answer.second_look, Integer)).label("asked"),
        )
        .where(Answer.assignment_id == assignment.id)
        .group_by(Answer.student_id, Answer.position)
        .subquery()
    )
    rows = select(cells.c.student_id, func.sum(cells.c.done), func.sum(cells.c.asked))
    expected = {student.id for student in assignment.students}
    found = Summary(Share(0, len(expected)), 0)
    for student_id, done, asked in db.session.execute(rows.group_by(cells.c.student_id)):
        if student_id in expected:
            found.finished.hits += done == assignment.size
            found.second_looks += asked
    return found
