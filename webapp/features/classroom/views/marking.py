"""A teacher's pages for one assignment: the grid, the queue and what was hard."""

from io import BytesIO
from typing import Any

from flask import Blueprint, render_template, request

from webapp.audio.decoding import decode
from webapp.audio.pcm import to_base64
from webapp.drills.attempt import verdict_of
from webapp.drills.prompt import find_prompt
from webapp.features.classroom import insights, live, marking
from webapp.features.classroom.access import taught_answer, taught_assignment, teachers_only
from webapp.features.classroom.forms import (
    MarkForm,
)
from webapp.features.classroom.points import points_for
from webapp.features.classroom.results import Row, results
from webapp.features.classroom.standings import standings
from webapp.features.classroom.tables import Assignment, Standing, Student
from webapp.web.forms import MAX_NOTE_LENGTH
from webapp.web.transactions import after_commit
from webapp.web.writing import written

HARDEST_SHOWN = 10
CONFUSIONS_SHOWN = 6
QUEUE_LENGTH = 1000

blueprint = Blueprint("marking", __name__)


@blueprint.get("/assignments/<assignment_id>")
@teachers_only
def grid(assignment_id: str) -> str:
    """Students by words. Its script asks for the rows."""
    assignment = taught_assignment(assignment_id)
    targets = [item.target() for item in assignment.items]
    return render_template("classroom/grid.html", assignment=assignment, targets=targets)


@blueprint.get("/api/assignments/<assignment_id>/rows")
@teachers_only
def rows(assignment_id: str) -> dict[str, Any]:
    """Every row of the grid, or one student's."""
    assignment, only = taught_assignment(assignment_id), request.args.get("student") or None
    found = standings(assignment, only)
    students = (each for each in assignment.students if only in (None, each.id))
    return {"rows": [_grid_row(assignment, each, found.get(each.id)) for each in students]}


@blueprint.get("/assignments/<assignment_id>/queue")
@teachers_only
def queue(assignment_id: str) -> str:
    """Answers to hear in turn: those that wait, or all of one `student`, one `item`, or both.

    With `asked`, it is only the second looks.
    """
    assignment = taught_assignment(assignment_id)
    student_id, position = request.args.get("student"), request.args.get("item", type=int)
    found = _rows(assignment, student_id)
    is_chosen = bool(student_id) or position is not None
    if is_chosen:
        cells = [cell for row in found for at, cell in row.items() if position in (None, at)]
        tries = [each for cell in cells for each in cell.tries]
    else:
        tries = [t for t in marking.queue(found) if t.second_look or "asked" not in request.args]
    return render_template(
        "classroom/queue.html",
        assignment=assignment,
        attempt_ids=[each.attempt_id for each in tries[:QUEUE_LENGTH]],
        is_chosen=is_chosen,
        has_more=len(tries) > QUEUE_LENGTH,
        max_note_length=MAX_NOTE_LENGTH,
    )


@blueprint.get("/assignments/<assignment_id>/difficulties")
@teachers_only
def difficulties(assignment_id: str) -> str:
    """The hardest words and the commonest confusions."""
    assignment = taught_assignment(assignment_id)
    found, targets = _rows(assignment), [item.target() for item in assignment.items]
    return render_template(
        "classroom/difficulties.html",
        assignment=assignment,
        targets=targets,
        hardest=insights.hardest_words(found)[:HARDEST_SHOWN],
        confusions=insights.class_confusions(found, targets)[:CONFUSIONS_SHOWN],
    )


@blueprint.get("/api/answers/<attempt_id>")
@teachers_only
def answer(attempt_id: str) -> dict[str, Any]:
    """All that is needed to mark it: who, what, the sound, the contours and any earlier mark."""
    found = taught_answer(attempt_id)
    attempt, recording = found.attempt, found.attempt.recording
    prompt = find_prompt({"set": found.assignment.set_id, "item": found.position})
    fields = ("number", "late", "comment", "second_look", "question")
    return {field: getattr(found, field) for field in fields} | {
        "student": found.student.name,
        "uploaded": attempt.source == "file",
        "prompt": prompt.to_json() | {"target": written(attempt.target)},
        "outcome": verdict_of(attempt),
        "pcm": recording and to_base64(decode(BytesIO(recording.flac))),
        "verdicts": found.teacher_verdicts,
        "heard": found.teacher_heard,
        "seen": MarkForm(found).seen,
    }


@blueprint.post("/api/answers/<attempt_id>")
@teachers_only
def mark(attempt_id: str) -> dict[str, Any]:
    """Keep the teacher's verdicts and comment.

    A mark can make another try the one that counts, so it answers with the word's that now wait.
    """
    found = taught_answer(attempt_id)
    found.student.person.lock()  # Before the answer's own, in the order that all changes take.
    form = MarkForm(found).read()
    marking.mark(found, form.verdicts.data, form.heard.data, form.comment.data)
    after_commit(lambda: live.announce(found.assignment_id, found.student_id))
    cell = results(found.assignment, found.student_id)[found.student_id][found.position]
    return {"waiting": [each.attempt_id for each in cell.to_hear]}


def _grid_row(
    assignment: Assignment, student: Student, standing: Standing | None
) -> dict[str, Any]:
    points = points_for(assignment, standing)
    return {
        "id": student.id,
        "name": student.name,
        "cells": standing.cells.split(",") if standing else [""] * assignment.size,
        "done": standing.done if standing else 0,
        "late": bool(standing and standing.late),
        "points": points._asdict() if points else None,
    }


def _rows(assignment: Assignment, student_id: str | None = None) -> list[Row]:
    found = results(assignment, student_id)
    return [found[student.id] for student in assignment.students]
