"""An assignment's results as sheets: a row for each student, and one for each of their words."""

from collections.abc import Iterator

from flask_babel import gettext

from webapp.features.classroom.results import Cell, Row, Try, count_correct, results
from webapp.features.classroom.tables import Assignment
from webapp.mandarin.target import Target
from webapp.tabular import sheets
from webapp.tabular.sheets import Sheet

Line = list[sheets.Cell]


class ResultSheets:
    """Where the teacher has marked an answer, their mark is the result."""

    def __init__(self, assignment: Assignment) -> None:
        rows = results(assignment)
        self._rows: list[tuple[str, Row]] = [(s.name, rows[s.id]) for s in assignment.students]
        self._targets = [item.target() for item in assignment.items]
        self._names = {"c": gettext("Correct"), "f": gettext("Faulty"), "w": gettext("Wrong")}
        self._unjudged, self._yes = gettext("Not judged"), gettext("yes")

    def by_student(self) -> Sheet:
        """Totals, then the best result on each word."""
        columns = [
            (gettext("Student"), 20),
            (gettext("Words tried"), 12),
            (gettext("Correct at first"), 15),
            (gettext("Correct at best"), 15),
            (gettext("Out of"), 8),
            *((_heading(target), 14) for target in self._targets),
        ]
        return Sheet(gettext("Students"), columns, (self._totals(*each) for each in self._rows))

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
        ]
        return Sheet(gettext("Words"), columns, self._words())

    def _totals(self, name: str, row: Row) -> Line:
        cells = [row.get(position) for position in range(len(self._targets))]
        return [
            name,
            len(row),
            count_correct(cell.first for cell in row.values()),
            count_correct(cell.best for cell in row.values()),
            len(cells),
            *(cell and self._result(cell.best) for cell in cells),
        ]

    def _words(self) -> Iterator[Line]:
        written = [(target.hanzi, target.marked) for target in self._targets]
        for name, row in self._rows:
            for position, word in enumerate(written):
                yield [name, *word, *(self._details(row[position]) if position in row else [0])]

    def _details(self, cell: Cell) -> Line:
        shown = cell.best or cell.tries[-1]
        return [
            len(cell.tries),
            self._result(cell.first),
            self._result(cell.best),
            self._worst(shown.verdicts),
            shown.teacher_verdicts and self._worst(shown.teacher_verdicts),
            self._yes if shown.late else "",
            " / ".join(each.comment for each in cell.tries if each.comment),
        ]

    def _result(self, judged: Try | None) -> str:
        return self._worst(judged.final if judged else "")

    def _worst(self, verdicts: str) -> str:
        return str(self._names[max(verdicts)] if verdicts else self._unjudged)


def _heading(target: Target) -> str:
    return f"{target.hanzi} {target.marked}".strip()
