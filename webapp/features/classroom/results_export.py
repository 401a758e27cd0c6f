"""An assignment's results as sheets: a row for each student, and one for each of their words."""

from collections.abc import Iterator

from flask_babel import gettext

from webapp.drills.verdicts import overall
from webapp.features.classroom.points import points_for
from webapp.features.classroom.results import Cell, Try, count_correct, results
from webapp.features.classroom.standings import standings
from webapp.features.classroom.tables import Assignment, Student
from webapp.mandarin.target import Target
from webapp.tabular import sheets
from webapp.tabular.sheets import Sheet

Line = list[sheets.Cell]


def student_columns() -> list[tuple[str, int]]:
    """The headings of `student_cells`."""
    return [
        (gettext("Student"), 20),
        (gettext("Student ID"), 14),
        (gettext("E-mail address"), 24),
        (gettext("Section"), 12),
    ]


def student_cells(student: Student) -> Line:
    """Who a row is about."""
    return [student.name, student.number, student.email, student.section]


class ResultSheets:
    """Where the teacher has marked an answer, their mark is the result."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._rows, self._standings = results(assignment), standings(assignment)
        self._targets = [item.target() for item in assignment.items]
        self._names = {
            "correct": gettext("Correct"),
            "unsure": gettext("Not sure"),
            "faulty": gettext("Faulty"),
            "wrong": gettext("Wrong"),
        }
        self._unjudged, self._yes = gettext("Not judged"), gettext("yes")

    def by_student(self) -> Sheet:
        """Totals, then the best result on each word."""
        columns = [
            *student_columns(),
            (gettext("Points"), 8),
            (gettext("Points possible"), 15),
            (gettext("Provisional"), 11),
            (gettext("Late"), 6),
            (gettext("Done"), 8),
            (gettext("Right first time"), 15),
            (gettext("Right in the end"), 15),
            (gettext("Out of"), 8),
            *((_heading(target), 14) for target in self._targets),
        ]
        return Sheet(gettext("Students"), columns, map(self._totals, self._assignment.students))

    def by_word(self) -> Sheet:
        """The scorer's verdict and the teacher's are those on the best try."""
        columns = [
            (gettext("Student"), 20),
            (gettext("Characters"), 12),
            (gettext("Pinyin"), 16),
            (gettext("Recordings"), 11),
            (gettext("First result"), 12),
            (gettext("Best result"), 12),
            (gettext("Scorer’s verdict"), 16),
            (gettext("Teacher’s verdict"), 16),
            (gettext("Late"), 6),
            (gettext("Comment"), 40),
            (gettext("Student ID"), 14),
        ]
        return Sheet(gettext("Words"), columns, self._words())

    def _totals(self, student: Student) -> Line:
        assignment = self._assignment
        row, standing = self._rows[student.id], self._standings.get(student.id)
        points = points_for(assignment, standing)
        cells = [row.get(position) for position in range(len(self._targets))]
        return [
            *student_cells(student),
            points.earned if points else None,
            assignment.points if assignment.rule else None,
            self._yes if points and points.provisional else "",
            self._yes if standing and standing.late else "",
            standing.done if standing else 0,
            count_correct(cell.first for cell in row.values()),
            count_correct(cell.best for cell in row.values()),
            len(cells),
            *(cell and self._result(cell.best) for cell in cells),
        ]

    def _words(self) -> Iterator[Line]:
        written = [(target.hanzi, target.marked) for target in self._targets]
        untried: Line = [0, *[None] * 6]
        for student in self._assignment.students:
            row = self._rows[student.id]
            for position, word in enumerate(written):
                details = self._details(row[position]) if position in row else untried
                yield [student.name, *word, *details, student.number]

    def _details(self, cell: Cell) -> Line:
        shown = cell.best or cell.tries[-1]
        return [
            len(cell.tries),
            self._result(cell.first),
            self._result(cell.best),
            self._worst(shown.verdicts),
            shown.teacher_verdicts and self._worst(shown.teacher_verdicts),
            self._yes if cell.is_late else "",
            " / ".join(each.comment for each in cell.tries if each.comment),
        ]

    def _result(self, judged: Try | None) -> str:
        return self._worst(judged.final if judged else "")

    def _worst(self, verdicts: str) -> str:
        return str(self._names[overall(verdicts)] if verdicts else self._unjudged)


def _heading(target: Target) -> str:
    return f"{target.hanzi} {target.marked}".strip()
