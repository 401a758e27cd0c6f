"""Each student's totals on an assignment, stored so that a whole class is read without its answers.

Whatever adds an answer or changes a mark calls `update` in the same transaction.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

from blinker import Signal
from sqlalchemy import select

from webapp.drills.shares import Share
from webapp.features.classroom.results import Cell, Row, Try, credit, results
from webapp.features.classroom.tables import Assignment, Standing
from webapp.mandarin.drill import Item
from webapp.storage.database import db

points_changed = Signal("Sent with an assignment and a `student_id`, which is None for everyone.")


@dataclass
class Summary:
    """The students who have finished, and what waits for the teacher."""

    finished: Share
    second_looks: int
    unsure: int


def count_syllables(items: Iterable[Item]) -> int:
    """Those that can earn points."""
    return sum(sum(_earning(item)) for item in items)


def update(assignment: Assignment, student_id: str, row: Row | None = None) -> Standing:
    """Count a student's `row`, or else their stored answers. The caller holds their lock."""
    if row is None:
        db.session.flush()
        row = results(assignment, student_id)[student_id]
    standing = db.session.get(Standing, (assignment.id, student_id)) or Standing()
    db.session.add(_counted(standing, assignment, student_id, row))
    points_changed.send(assignment, student_id=student_id)
    return standing


def update_all(assignment: Assignment) -> None:
    """Store everyone's totals, for an assignment whose answers came without them."""
    assignment.syllables = count_syllables(assignment.items)
    for student_id, row in results(assignment).items():
        update(assignment, student_id, row)
    db.session.flush()


def standings(assignment: Assignment, student_id: str | None = None) -> dict[str, Standing]:
    """Those of all who have answered, or of just one, by the student's id."""
    if assignment.syllables is None:
        rows = results(assignment, student_id).items()
        return {id_: _counted(Standing(), assignment, id_, row) for id_, row in rows}
    stored = select(Standing).filter_by(assignment_id=assignment.id)
    if student_id:
        stored = stored.filter_by(student_id=student_id)
    return {standing.student_id: standing for standing in db.session.scalars(stored)}


def summary(assignment: Assignment) -> Summary:
    """Over the students who are to do it."""
    everyones = standings(assignment)
    found = [everyones[each.id] for each in assignment.students if each.id in everyones]
    return Summary(
        Share(sum(each.done == assignment.size for each in found), len(assignment.students)),
        sum(each.second_looks for each in found),
        sum(each.unsure_tries for each in found),
    )


def _counted(standing: Standing, assignment: Assignment, student_id: str, row: Row) -> Standing:
    cells, items = row.values(), assignment.items
    first = "".join(_verdicts(cell.first, items[at]) for at, cell in row.items())
    best = "".join(_verdicts(cell.best, items[at]) for at, cell in row.items())
    standing.assignment_id, standing.student_id = assignment.id, student_id
    standing.cells = ",".join(_code(row[at]) if at in row else "" for at in range(assignment.size))
    standing.done = sum(cell.is_done(assignment) for cell in cells)
    standing.late = any(cell.is_late for cell in cells)
    standing.second_looks = sum(each.second_look for cell in cells for each in cell.tries)
    standing.unsure_tries = sum("u" in each.final for cell in cells for each in cell.to_hear)
    standing.unjudged_words = sum(not (cell.best or cell.tries[-1].marked_at) for cell in cells)
    standing.said = len(first)
    standing.first_right, standing.first_unsure = credit(first), first.count("u")
    standing.best_right, standing.best_unsure = credit(best), best.count("u")
    return standing


def _earning(item: Item) -> list[bool]:
    """Whether each syllable counts. A Latin name has no tone to get right."""
    return [not syllable.foreign for syllable in item.target().syllables]


def _verdicts(judged: Try | None, item: Item) -> str:
    return "".join(compress(judged.final, _earning(item))) if judged else ""


def _code(cell: Cell) -> str:
    """The first verdict's letter and the best's, then ? if a second look is wanted.

    A capital is the teacher's own verdict on that very try, and a hyphen is no verdict.
    """
    asked = "?" if any(each.second_look for each in cell.tries) else ""
    return _letter(cell.first) + _letter(cell.best) + asked


def _letter(judged: Try | None) -> str:
    if judged is None:
        return "-"
    return judged.verdict[0].upper() if judged.teacher_verdicts else judged.verdict[0]
