"""The grid and an assignment's totals. A large class has too many answers to read one by one.

The database works out what `results.Cell` does, and a test holds the two to the same answers.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, case, func, select

from webapp.drills.shares import Share
from webapp.features.classroom.results import FREE_UNSCORABLE
from webapp.features.classroom.tables import Answer, Assignment
from webapp.storage.database import db

GRADES = "cfwu"  # From best to worst, then unjudged.


@dataclass
class Summary:
    """The students who have finished, and the second looks that wait."""

    finished: Share
    second_looks: int


@dataclass
class GridRow:
    """A cell is its first and its best grade, then s for a second look or else m if marked."""

    id: str
    name: str
    cells: list[str]
    done: int = 0
    late: bool = False


def summary(assignment: Assignment) -> Summary:
    """Over the students who are to do it."""
    asked = func.sum(_flag(Answer.second_look.is_(True))).label("asked")
    cells = _by_cell(assignment, asked).subquery()
    rows = select(cells.c.student_id, func.sum(cells.c.done), func.sum(cells.c.asked))
    expected = {student.id for student in assignment.students}
    found = Summary(Share(0, len(expected)), 0)
    for student_id, done, second_looks in db.session.execute(rows.group_by(cells.c.student_id)):
        if student_id in expected:
            found.finished.hits += done == assignment.size
            found.second_looks += second_looks
    return found


def grid_rows(assignment: Assignment, student_id: str | None = None) -> list[GridRow]:
    """Every student's row, or just one's."""
    rows = {
        student.id: GridRow(student.id, student.name, [""] * assignment.size)
        for student in assignment.students
        if student_id in (None, student.id)
    }
    final = func.coalesce(func.nullif(Answer.teacher_verdicts, ""), Answer.verdicts)
    grade = case((final.contains("w"), 2), (final.contains("f"), 1), (final != "", 0))
    cells = _by_cell(
        assignment,
        func.coalesce(func.min(Answer.number * len(GRADES) + grade), -1),
        func.coalesce(func.min(grade), -1),
        func.max(case((Answer.second_look, "s"), (Answer.teacher_verdicts != "", "m"), else_="")),
        func.min(_flag(Answer.late.is_(True))),
    )
    if student_id:
        cells = cells.where(Answer.student_id == student_id)
    for id_, position, done, first, best, mark, late in db.session.connection().execute(cells):
        if row := rows.get(id_):
            row.cells[position] = GRADES[first % len(GRADES)] + GRADES[best] + mark
            row.done += done
            row.late |= late == 1
    return list(rows.values())


def _by_cell(assignment: Assignment, *more: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    is_done = func.max(Answer.verdicts) != ""
    if assignment.tries:
        is_done |= func.count() >= assignment.tries + FREE_UNSCORABLE
    return (
        select(Answer.student_id, Answer.position, _flag(is_done).label("done"), *more)
        .where(Answer.assignment_id == assignment.id)
        .group_by(Answer.student_id, Answer.position)
    )


def _flag(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return case((condition, 1), else_=0)
