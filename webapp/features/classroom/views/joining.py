"""One door for students: a class's code joins it, and a personal key leads back in."""

import re

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from webapp.accounts import membership, throttle
from webapp.accounts.identity import visitor
from webapp.accounts.tables import digest
from webapp.features.classroom import roster
from webapp.features.classroom.access import own_places, require_active
from webapp.features.classroom.codes import read_code
from webapp.features.classroom.forms import (
    CodeForm,
    JoinForm,
    ReturnForm,
)
from webapp.features.classroom.tables import Classroom, Student
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.language import explain

UNKNOWN = N_("That is not a class code or a personal key. Check it, or ask your teacher.")
WORK_PATH = re.compile(r"/classwork/[0-9a-f]{32}(/speak)?")

blueprint = Blueprint("joining", __name__)


@blueprint.route("/join", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    """Type either. A typed key stays out of the address, and so out of the browser's history."""
    form = CodeForm()

    def act() -> ResponseReturnValue:
        found = _find(form.code.data)
        if isinstance(found, Student):
            return _come_back(found)
        return redirect(url_for(".enter", code=found.code), 303)

    return form.page(act, "classroom/join.html")


@blueprint.route("/join/<code>", methods=["GET", "POST"])
def enter(code: str) -> ResponseReturnValue:
    """Where a link or a QR code leads. Looking changes nothing, since chat apps open links."""
    try:
        found = _find(code)
    except InputError as error:
        form = CodeForm()
        form.error = explain(error)
        return render_template("classroom/join.html", form=form), error.status
    return _come_back(found) if isinstance(found, Student) else _join(found)


def _find(typed: str) -> Classroom | Student:
    code = read_code(typed)
    with throttle.code_guess():
        if classroom := db.session.scalar(select(Classroom).filter_by(code=code)):
            require_active(classroom)
            return classroom
        if student := db.session.scalar(select(Student).filter_by(key_digest=digest(code))):
            return student
        raise InputError(UNKNOWN)


def _join(classroom: Classroom) -> ResponseReturnValue:
    """An account with a password joins as itself. Anyone else gets one for this class alone.

    The teacher can make a key to such an account, so it must never hold another class's work.
    """
    me = visitor()
    place = db.session.scalar(own_places().filter_by(class_id=classroom.id))
    account = me if me.username else None
    form = JoinForm()
    form.name.data = account.name if account else ""

    def act() -> ResponseReturnValue:
        throttle.count_sign_up()
        student = roster.join(classroom, form.name.data, account)
        if account:
            return redirect(url_for("classwork.index"), 303)
        key = roster.new_key(student)
        membership.enter(student.person, form)
        return render_template("classroom/key.html", student=student, key=key)

    return form.page(
        act, "classroom/join_class.html", classroom=classroom, account=account, place=place
    )


def _come_back(student: Student) -> ResponseReturnValue:
    form = ReturnForm().read()
    if not form.confirmed.data:
        form.bring.data = True
        return render_template("classroom/back.html", form=form, student=student)
    student.joined_at = student.joined_at or now()
    membership.enter(student.person, form)
    wanted = request.args.get("next", "")
    return redirect(wanted if WORK_PATH.fullmatch(wanted) else url_for("classwork.index"), 303)
