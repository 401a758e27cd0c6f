"""A class's gradebook, and its downloads."""

from flask import Blueprint, Response, render_template, request

from webapp.features.classroom import gradebook_export as exporting
from webapp.features.classroom.access import taught_class, teachers_only
from webapp.features.classroom.gradebook import Gradebook
from webapp.features.classroom.tables import Classroom, Student
from webapp.web.downloads import download

STUDENTS_ON_PAGE = 60  # A large class. With 100 columns a browser lays out more too slowly.
FILES = {
    "gradebook.xlsx": exporting.plain_sheet,
    "gradebook.csv": exporting.plain_sheet,
    "canvas.csv": exporting.canvas_sheet,
    "moodle.csv": exporting.moodle_sheet,
}

blueprint = Blueprint("gradebook", __name__)


@blueprint.get("/classes/<class_id>/gradebook")
@teachers_only
def page(class_id: str) -> str:
    """The points of a page of students, in one `section` or in all."""
    classroom = taught_class(class_id)
    students, first = _chosen(classroom), max(request.args.get("from", 0, type=int), 0)
    moodle_id = exporting.moodle_id(students)
    return render_template(
        "classroom/gradebook.html",
        classroom=classroom,
        book=Gradebook.of(classroom, students[first : first + STUDENTS_ON_PAGE]),
        students=students,
        first=first,
        page_size=STUDENTS_ON_PAGE,
        sections=sorted({student.section for student in classroom.students} - {""}),
        moodle_heading=exporting.MOODLE_IDS[moodle_id],
        not_in_moodle=[student.name for student in students if not getattr(student, moodle_id)],
    )


@blueprint.get(f"/classes/<class_id>/gradebook/<any({', '.join(map(repr, FILES))}):name>")
@teachers_only
def file(class_id: str, name: str) -> Response:
    """Every student of one `section`, or of all."""
    classroom = taught_class(class_id)
    sheet = FILES[name](Gradebook.of(classroom, _chosen(classroom)))
    form, _, kind = name.partition(".")
    return download(f"{classroom.name} - {form}", kind, [sheet])


def _chosen(classroom: Classroom) -> list[Student]:
    section = request.args.get("section")
    return [student for student in classroom.students if not section or student.section == section]
