"""A gradebook as a sheet: for people, for Canvas's import, or for Moodle's.

The headings of the last two are for programs, and are never translated. Those two leave
provisional points empty, so that no student is given a grade that marking may change.
"""

import re
from collections.abc import Sequence

from flask_babel import gettext

from webapp.features.classroom.gradebook import Gradebook
from webapp.features.classroom.results_export import Line, student_cells, student_columns
from webapp.features.classroom.tables import Student
from webapp.messages import N_, InputError
from webapp.tabular.sheets import Sheet

WIDTH = 14
CANVAS_HEADINGS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
MOODLE_IDS = {"email": "Email address", "number": "ID number", "login": "Username"}


def plain_sheet(book: Gradebook) -> Sheet:
    """Every figure, with a last column that names the provisional ones."""
    titles = [f"{column.title} / {column.possible}" for column in book.columns]
    last = [gettext("Total"), gettext("Points possible"), gettext("Provisional")]

    def line(student: Student) -> Line:
        found = [(column.title, column.points.get(student.id)) for column in book.columns]
        total = book.total(student)
        return [
            *student_cells(student),
            *(points.earned if points else None for _, points in found),
            total.earned,
            total.possible,
            "; ".join(title for title, points in found if points and points.provisional),
        ]

    columns = [*student_columns(), *_widths([*titles, *last])]
    return Sheet(gettext("Gradebook"), columns, map(line, book.students))


def canvas_sheet(book: Gradebook) -> Sheet:
    """Canvas finds a student by the first id that it knows, or else by their name."""
    possible: Line = ["Points Possible", *[None] * 4, *(c.possible for c in book.columns)]
    students: list[Line] = [
        [s.name, s.canvas_id, s.number, s.login or s.email, s.section, *_final_points(book, s)]
        for s in book.students
    ]
    titles = [_canvas_title(column.title) for column in book.columns]
    return Sheet("", _widths(_distinct([*CANVAS_HEADINGS, *titles])), [possible, *students])


def moodle_sheet(book: Gradebook) -> Sheet:
    """Moodle matches on one column and cannot take a row that lacks it, so those are left out."""
    field = moodle_id(book.students)
    lines: list[Line] = [
        [getattr(student, field), student.name, *_final_points(book, student)]
        for student in book.students
        if getattr(student, field)
    ]
    if not lines:
        raise InputError(
            N_(
                "Moodle needs each student’s e-mail address, ID or username. "
                "Import a roster that has them, under Students."
            )
        )
    headings = [MOODLE_IDS[field], "Name", *(column.title for column in book.columns)]
    return Sheet("", _widths(_distinct(headings)), lines)


def moodle_id(students: Sequence[Student]) -> str:
    """The field of `MOODLE_IDS` that most of them have."""
    return max(MOODLE_IDS, key=lambda field: sum(bool(getattr(s, field)) for s in students))


def _final_points(book: Gradebook, student: Student) -> Line:
    found = (column.points.get(student.id) for column in book.columns)
    return [None if not points or points.provisional else f"{points.earned:g}" for points in found]


def _canvas_title(title: str) -> str:
    """Canvas reads a last "(3)" as an assignment's id, and skips a column named as its totals."""
    title = re.sub(r"\((\d+)\)$", r"[\1]", title)
    return re.sub(r"(Current|Final|Override) (Score|Points|Grade)", r"\1-\2", title)


def _distinct(headings: list[str]) -> list[str]:
    """Canvas would give two columns of one name the points in the first."""
    taken: list[str] = []
    for heading in headings:
        unique, number = heading, 1
        while unique in taken:
            number += 1
            unique = f"{heading} #{number}"
        taken.append(unique)
    return taken


def _widths(headings: list[str]) -> list[tuple[str, int]]:
    return [(heading, WIDTH) for heading in headings]
