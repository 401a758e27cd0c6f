"""The classroom's pages: the teacher's and the student's."""

from datetime import datetime

from babel.dates import format_skeleton
from flask import Flask
from flask_babel import get_locale
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.features.classroom import access, codes, live
from webapp.features.classroom.assignments import END_EVERY_S, end_due_reopenings
from webapp.features.classroom.tables import Assignment, Classroom, Standing, Student
from webapp.features.classroom.views import (
    assignments,
    classes,
    classwork,
    exports,
    gradebook,
    joining,
    marking,
    roster_preview,
)
from webapp.features.classroom.work import all_work
from webapp.server.background import serving, start_job
from webapp.storage.database import db


def init_app(app: Flask) -> None:
    """Add the pages, and what other pages need in order to lead to them."""
    teachers = classes, assignments, marking, gradebook, exports, roster_preview
    for part in (*teachers, joining, classwork):
        app.register_blueprint(part.blueprint)
    live.register(app.extensions["socketio"])
    app.jinja_env.filters.update(grouped=codes.grouped, class_time=_class_time)
    app.jinja_env.globals.update(
        qr_code=codes.qr_code, all_work=all_work, class_role=_class_role, has_class_news=_has_news
    )


@serving.connect
def _start_ending(_app: Flask) -> None:
    start_job("End reopened tests", end_due_reopenings, every_s=END_EVERY_S)


def _class_time(instant: datetime, classroom: Classroom) -> str:
    local = classroom.local(instant)
    day, time = (
        format_skeleton(skeleton, local, local.tzinfo, locale=get_locale())
        for skeleton in ("MMMEd", "Hm")
    )
    return f"{day}, {time}"


def _class_role() -> str | None:
    if visitor().role in access.TEACHING_ROLES:
        return "teacher"
    is_student = not visitor().is_guest and db.session.scalar(select(access.own_places().exists()))
    return "student" if is_student else None


def _has_news() -> bool:
    news = access.given_assignments().where(
        Standing.assignment_id == Assignment.id,
        Standing.student_id == Student.id,
        Standing.news_at.is_not(None),
    )
    return bool(db.session.scalar(select(news.exists())))
