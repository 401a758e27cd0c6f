"""A teacher's classes and their students."""

from base64 import b64encode

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from webapp.accounts.identity import visitor
from webapp.features.classroom import insights, roster
from webapp.features.classroom.access import (
    taught_class,
    taught_classes,
    taught_student,
    teachers_only,
)
from webapp.features.classroom.codes import grouped
from webapp.features.classroom.forms import (
    ButtonsForm,
    ClassForm,
    RosterForm,
    StudentForm,
)
from webapp.features.classroom.results_export import student_cells, student_columns
from webapp.features.classroom.roster_import import read_roster
from webapp.features.classroom.standings import summary
from webapp.features.classroom.tables import Classroom, Student
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.tabular.sheets import Sheet, file_name, to_csv
from webapp.web.address import public_url
from webapp.web.language import explain

ASSIGNMENTS_ON_PAGE = 10

blueprint = Blueprint("classes", __name__)


@blueprint.route("/classes", methods=["GET", "POST"])
@teachers_only
def index() -> ResponseReturnValue:
    """The visitor's classes, and a form for another."""
    form = ClassForm()
    listed = taught_classes().order_by(Classroom.archived_at.is_not(None), Classroom.name)

    def act() -> ResponseReturnValue:
        return _to(".page", roster.create_class(visitor(), form.name.data, form.time_zone.data))

    return form.page(act, "classroom/index.html", classes=db.session.scalars(listed).all())


@blueprint.get("/classes/<class_id>")
@teachers_only
def page(class_id: str) -> str:
    """Its assignments, newest first, and how to join."""
    classroom = taught_class(class_id)
    first = max(request.args.get("from", 0, type=int), 0)
    shown = classroom.assignments[first : first + ASSIGNMENTS_ON_PAGE]
    return render_template(
        "classroom/class.html",
        classroom=classroom,
        assignments=[(assignment, summary(assignment)) for assignment in shown],
        older=first + len(shown) if classroom.assignments[first + len(shown) :] else None,
    )


@blueprint.route("/classes/<class_id>/code", methods=["GET", "POST"])
@teachers_only
def code(class_id: str) -> ResponseReturnValue:
    """The code, large enough for a projector. A POST renews it."""
    classroom = taught_class(class_id)
    if request.method != "POST":
        return render_template("classroom/code.html", classroom=classroom)
    roster.renew_code(classroom)
    flash(gettext("The class has a new code. The old one no longer works."))
    return _to(".code", classroom)


@blueprint.route("/classes/<class_id>/students", methods=["GET", "POST"])
@teachers_only
def students(class_id: str) -> ResponseReturnValue:
    """Who is in the class, and a box for a roster."""
    classroom = taught_class(class_id)
    form = RosterForm()

    def show(**more: object) -> str:
        return render_template("classroom/students.html", classroom=classroom, form=form, **more)

    def act() -> ResponseReturnValue:
        reading = read_roster(form.names.data)
        entries = [
            roster.Entry(e.name, e.student_id, e.email, e.section, e.login_id, e.canvas_id)
            for _, e in reading.found
        ]
        added = roster.add_students(classroom, entries)
        flash(ngettext("%(num)s student added.", "%(num)s students added.", len(added)))
        if known := len(entries) - len(added):
            flash(gettext("The class already had %(count)s of them.", count=known))
        if problems := reading.problems:
            return show(problems=[(p.line, p.text, explain(p.error)) for p in problems])
        return _to(".students", classroom)

    return form.respond(act, show)


@blueprint.post("/classes/<class_id>/slips")
@teachers_only
def slips(class_id: str) -> str:
    """New keys, to print and hand out, for those who have none, or `again` for all yet to come."""
    classroom = taught_class(class_id)
    awaited = [each for each in classroom.students if not each.joined_at]
    again = ButtonsForm().read().again.data
    chosen = [each for each in awaited if again or not each.key_digest]
    keys = [(each, roster.new_key(each)) for each in chosen]
    return _show_keys(classroom, keys)


@blueprint.get("/classes/<class_id>/agreement")
@teachers_only
def agreement(class_id: str) -> str:
    """How often the teacher and the machine agree."""
    classroom = taught_class(class_id)
    found = insights.agreement(classroom)
    return render_template("classroom/agreement.html", classroom=classroom, agreement=found)


@blueprint.route("/classes/<class_id>/settings", methods=["GET", "POST"])
@teachers_only
def settings(class_id: str) -> ResponseReturnValue:
    """Its name and time zone."""
    classroom = taught_class(class_id)
    form = ClassForm(classroom)

    def act() -> ResponseReturnValue:
        roster.describe(classroom, form.name.data, form.time_zone.data)
        flash(gettext("Saved."))
        return _to(".settings", classroom)

    return form.page(act, "classroom/settings.html", classroom=classroom)


@blueprint.post("/classes/<class_id>/archive")
@teachers_only
def archive(class_id: str) -> ResponseReturnValue:
    """Close the class and keep its results, or open it again."""
    classroom = taught_class(class_id)
    classroom.archived_at = None if ButtonsForm().read().restore.data else now()
    return _to(".page", classroom)


@blueprint.post("/classes/<class_id>/delete")
@teachers_only
def delete(class_id: str) -> ResponseReturnValue:
    """Delete an archived class for good."""
    classroom = taught_class(class_id)
    if not classroom.archived_at:
        abort(400)
    roster.delete_class(classroom)
    flash(gettext("The class is deleted."))
    return redirect(url_for(".index"), 303)


@blueprint.route("/students/<student_id>", methods=["GET", "POST"])
@teachers_only
def student(student_id: str) -> ResponseReturnValue:
    """What can be done with one student. A POST changes their name and details."""
    found = taught_student(student_id)
    form = StudentForm(found)

    def act() -> ResponseReturnValue:
        roster.rename(found, form.name.data)
        roster.set_details(found, roster.Entry(**form.data))
        flash(gettext("Saved."))
        return _to(".students", found.classroom)

    return form.page(act, "classroom/student.html", student=found)


@blueprint.post("/students/<student_id>/reset")
@teachers_only
def reset(student_id: str) -> str:
    """Sign them out everywhere, and show their new key this once."""
    found = taught_student(student_id)
    keys = [(found, roster.reset_access(found))]
    return _show_keys(found.classroom, keys)


@blueprint.post("/students/<student_id>/remove")
@teachers_only
def remove(student_id: str) -> ResponseReturnValue:
    """Take them out of the class."""
    found = taught_student(student_id)
    classroom, name = found.classroom, found.name
    roster.remove(found)
    flash(gettext("%(name)s is no longer in the class.", name=name))
    return _to(".students", classroom)


def _show_keys(classroom: Classroom, keys: list[tuple[Student, str]]) -> str:
    """The page holds the file to download, since the keys cannot be asked for again."""
    columns = [*student_columns(), (gettext("Personal key"), 16), (gettext("Link"), 40)]
    rows = (
        [*student_cells(student), grouped(key), public_url(url_for("joining.enter", code=key))]
        for student, key in keys
    )
    return render_template(
        "classroom/slips.html",
        classroom=classroom,
        keys=keys,
        file=b64encode(to_csv(Sheet("", columns, rows))).decode(),
        file_name=file_name(f"{classroom.name} - {gettext('Personal keys')}", "csv"),
    )


def _to(endpoint: str, classroom: Classroom) -> ResponseReturnValue:
    return redirect(url_for(endpoint, class_id=classroom.id), 303)
