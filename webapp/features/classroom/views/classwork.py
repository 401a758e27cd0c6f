"""A student's pages: what is due, saying it, their own results, and asking for a second look."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from webapp.accounts.identity import role_required, visitor
from webapp.drills.tables import Recording
from webapp.features.classroom import live, marking, roster
from webapp.features.classroom.access import own_places
from webapp.features.classroom.forms import (
    SecondLookForm,
    SeenForm,
)
from webapp.features.classroom.results import VERDICTS, count_correct
from webapp.features.classroom.tables import Answer, Student
from webapp.features.classroom.work import Work, find_work
from webapp.storage.database import db
from webapp.web.forms import MAX_NOTE_LENGTH
from webapp.web.transactions import after_commit
from webapp.web.writing import headword

blueprint = Blueprint("classwork", __name__)


@blueprint.get("/classwork")
def index() -> ResponseReturnValue:
    """Their classes' assignments, those still to do first."""
    places = db.session.scalars(own_places()).all()
    if not places:
        return redirect(url_for("joining.page"))
    return render_template("classroom/classwork.html", places=places)


@blueprint.post("/classwork/key")
@role_required("learner")
def key() -> str:
    """A new key, for another device. It is shown this once."""
    student = db.one_or_abort(own_places().where(Student.key_digest.is_not(None)))
    new_key = roster.new_key(student)
    return render_template("classroom/key.html", student=student, key=new_key)


@blueprint.get("/classwork/<assignment_id>")
def page(assignment_id: str) -> str:
    """Each word with its result and the teacher's comments, unless those are withheld."""
    work = _work(assignment_id)
    cells = {} if work.withholds else work.cells
    kept = select(Recording.attempt_id).join(Answer, Answer.attempt_id == Recording.attempt_id)
    kept = kept.where(Answer.assignment_id == assignment_id, Answer.student_id == work.student.id)
    return render_template(
        "classroom/work.html",
        recorded=set(db.session.scalars(kept)),
        work=work,
        targets=[item.target() for item in work.assignment.items],
        cells=cells,
        first=count_correct(cell.first for cell in cells.values()),
        best=count_correct(cell.best for cell in cells.values()),
        verdicts=VERDICTS,
        max_note_length=MAX_NOTE_LENGTH,
    )


@blueprint.get("/classwork/<assignment_id>/speak")
def speak(assignment_id: str) -> ResponseReturnValue:
    """Say the words, from the `item` asked for or else the first that is still to do.

    A dialogue is played with the voice, except in a test or for a line that is nobody's.
    """
    work = _work(assignment_id)
    assignment = work.assignment
    speakers, to_do = [item.speaker for item in assignment.items], work.next_position or 0
    if work.withholds and not work.takes_answers:
        return redirect(url_for(".page", assignment_id=assignment_id), 303)
    position = request.args.get("item", -1, type=int)
    if assignment.kind == "dialogue" and not work.withholds and position < 0 and speakers[to_do]:
        part, cue = speakers[to_do], max(to_do - 1, 0)
        return redirect(url_for("dialogues.page", set_id=assignment.set_id, part=part, line=cue))
    return render_template(
        "classroom/speak.html",
        work=work,
        assignment=assignment,
        speakers=speakers,
        words=[headword(item.target()) for item in assignment.items],
        position=position if 0 <= position < assignment.size else to_do,
    )


@blueprint.post("/classwork/<assignment_id>/second-look")
def second_look(assignment_id: str) -> ResponseReturnValue:
    """Ask the teacher to listen to one of their answers."""
    work = _work(assignment_id)
    form = SecondLookForm().read()
    own = select(Answer).filter_by(assignment_id=assignment_id, student_id=work.student.id)
    answer = db.one_or_abort(own.filter_by(attempt_id=form.attempt.data))
    marking.ask_second_look(answer, form.question.data)
    after_commit(lambda: live.announce(assignment_id, work.student.id))
    flash(gettext("Your teacher will listen to it."))
    return redirect(url_for(".page", assignment_id=assignment_id), 303)


@blueprint.post("/api/classwork/<assignment_id>/seen")
def seen(assignment_id: str) -> dict[str, Any]:
    """Their page has shown the `news` of that moment. Anything later is still new."""
    work, form = _work(assignment_id), SeenForm().read()
    work.student.person.lock()
    if (totals := work.standing) and totals.news_at and str(totals.news_at) == form.news.data:
        totals.seen_at, totals.news_at = totals.news_at, None
    return {}


@blueprint.get("/api/classwork/<assignment_id>")
def standing(assignment_id: str) -> dict[str, Any]:
    """How far they have come. While verdicts are withheld it has none."""
    work = _work(assignment_id)
    assignment = work.assignment
    cells = {} if work.withholds else work.cells
    return {
        "done": sorted(work.done),
        "verdicts": {at: cell.best.verdict for at, cell in cells.items() if cell.best},
        "tries_left": [work.tries_left(at) for at in range(assignment.size)],
    }


def _work(assignment_id: str) -> Work:
    """Someone who is signed out is asked for their key, and then brought back to the page."""
    if visitor().is_guest and request.endpoint in ("classwork.page", "classwork.speak"):
        abort(redirect(url_for("joining.page", next=request.path)))
    return find_work(assignment_id) or abort(404)
