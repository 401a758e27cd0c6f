"""What other features' pages show of a course: the grades that have not reached it."""

from typing import NamedTuple

from flask import Blueprint, abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import exists, func, select

from webapp.accounts.identity import visitor
from webapp.features.classroom.access import taught_class, teachers_only
from webapp.features.classroom.tables import Assignment, Classroom, Student
from webapp.features.lti import grades
from webapp.features.lti.tables import Activity, Course, Grade, Member
from webapp.storage.database import db

NAMES_SHOWN = 10

blueprint = Blueprint("lti_waiting", __name__)


class Waiting(NamedTuple):
    """How many grades a platform lacks, some of their students, and why."""

    platform: str
    grades: int
    names: list[str]
    causes: list[str]


@blueprint.app_template_global()
def waiting_grades(classroom: Classroom, assignment: Assignment | None = None) -> Waiting | None:
    """None for a class that no course opens."""
    if not (course := _course_of(classroom)):
        return None
    owed, platform = grades.waiting().where(Activity.course_id == course.id), course.platform
    if assignment:
        owed = owed.where(Activity.assignment_id == assignment.id)
    names = owed.with_only_columns(Student.name).join(Student, Student.id == Grade.student_id)
    failed = owed.with_only_columns(Grade.cause, Grade.detail).where(Grade.cause != "").distinct()
    causes = [
        gettext(grades.CAUSES[cause], platform=platform.name, detail=detail)
        for cause, detail in db.session.execute(failed)
    ]
    return Waiting(
        platform.name,
        db.session.execute(owed.with_only_columns(func.count())).scalar_one(),
        list(db.session.scalars(names.distinct().order_by(Student.name).limit(NAMES_SHOWN))),
        causes if platform.active else [gettext("The administrator has paused the connection.")],
    )


@blueprint.app_template_global()
def came_from_course() -> bool:
    """Whether the visitor signs in through a course's page."""
    teaches = exists().where(Course.teacher_id == visitor().id)
    studies = exists().where(Member.student_id == Student.id, Student.person_id == visitor().id)
    return bool(db.session.scalar(select(teaches | studies)))


@blueprint.post("/classes/<class_id>/send-grades")
@teachers_only
def send(class_id: str) -> ResponseReturnValue:
    """Send all of a class's points again, without waiting for the next try."""
    course = _course_of(taught_class(class_id)) or abort(404)
    grades.send_again(db.session.scalars(select(Activity.id).filter_by(course_id=course.id)).all())
    flash(gettext("The points are being sent again."))
    return redirect(url_for("gradebook.page", class_id=class_id), 303)


def _course_of(classroom: Classroom) -> Course | None:
    return db.session.scalar(select(Course).filter_by(class_id=classroom.id))
