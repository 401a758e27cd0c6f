"""A teacher's forms for giving, changing, releasing, reopening and deleting an assignment."""

from datetime import timedelta

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from webapp.drills.sources import OWN_GROUP, find_set, own_sets, shown_title
from webapp.features.classroom import assignments
from webapp.features.classroom.access import (
    taught_assignment,
    taught_class,
    taught_classes,
    teachers_only,
)
from webapp.features.classroom.forms import (
    MINUTE,
    AssignmentForm,
    NewAssignmentForm,
    ReopeningForm,
)
from webapp.features.classroom.points import set_rule
from webapp.features.classroom.standings import standings
from webapp.features.classroom.tables import Assignment, Classroom
from webapp.mandarin.drill import DrillSet
from webapp.mandarin.sets import builtin_groups
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db

USUAL_TIME = timedelta(days=7)
STAYS_CLOSED = N_(
    "This test’s results are released, so a new due date would not open it. "
    "Reopen it for one student instead."
)

blueprint = Blueprint("assignments", __name__)


@blueprint.route("/assign", methods=["GET", "POST"])
@teachers_only
def give() -> ResponseReturnValue:
    """Give a set to a class. The address may name either."""
    active = taught_classes().filter_by(archived_at=None).order_by(Classroom.name)
    classes = db.session.scalars(active).all()
    if "class" in request.args:
        classroom = taught_class(request.args["class"])
    elif len(classes) == 1:
        classroom = classes[0]
    else:
        return render_template("classroom/choose_class.html", classes=classes)
    form = NewAssignmentForm()
    form.set.data = request.args.get("set")
    form.due.data = _usual_due(classroom)

    def show() -> str:
        return render_template(
            "classroom/give.html",
            form=form,
            classroom=classroom,
            groups=_groups(request.args.get("set")),
            shown_title=shown_title,
            max_words=assignments.MAX_WORDS,
        )

    def act() -> ResponseReturnValue:
        drill_set, due_at = find_set(form.set.data), form.due_at(classroom)
        if due_at and due_at < now():
            raise InputError(N_("That due date has already passed."))
        assignment = assignments.create_assignment(
            classroom,
            form.title.data.strip() or shown_title(drill_set),
            form.part_of(drill_set),
            due_at=due_at,
            tries=form.test_tries,
            students=form.chosen(classroom),
            instructions=form.instructions.data,
            rule=form.rule.data or None,
            points=form.points.data or 0,
        )
        assignment.takes_files = form.takes_files.data
        flash(gettext("Assigned. Results appear here as your students speak."))
        return _to_grid(assignment)

    return form.respond(act, show)


@blueprint.route("/assignments/<assignment_id>/settings", methods=["GET", "POST"])
@teachers_only
def settings(assignment_id: str) -> ResponseReturnValue:
    """Its name, due date, points and students. Its words and its mode never change."""
    assignment = taught_assignment(assignment_id)
    form, classroom = AssignmentForm(assignment), assignment.classroom

    def act() -> ResponseReturnValue:
        assignments.describe(
            assignment, form.title.data, form.instructions.data, form.chosen(classroom)
        )
        if not assignment.released_at:
            assignment.due_at = form.due_at(classroom)
        elif form.due.data not in ("", form.stored(assignment)["due"]):
            raise InputError(STAYS_CLOSED)
        assignment.takes_files = form.takes_files.data
        set_rule(assignment, form.rule.data or None, form.points.data or 0)
        flash(gettext("Saved."))
        return _to_grid(assignment)

    return form.page(act, "classroom/change.html", assignment=assignment)


@blueprint.post("/assignments/<assignment_id>/release")
@teachers_only
def release(assignment_id: str) -> ResponseReturnValue:
    """End a test and show its results."""
    assignment = taught_assignment(assignment_id)
    if not assignment.is_test:
        abort(400)
    assignments.release(assignment)
    flash(gettext("The test is over, and each student can see their results."))
    return _to_grid(assignment)


@blueprint.route("/assignments/<assignment_id>/reopen", methods=["GET", "POST"])
@teachers_only
def reopen(assignment_id: str) -> ResponseReturnValue:
    """Give one student their own time for a test, or `end` that."""
    assignment = taught_assignment(assignment_id)
    if not assignment.is_test:
        abort(404)
    form = ReopeningForm()
    form.due.data = _usual_due(assignment.classroom)
    finished = {id_ for id_, each in standings(assignment).items() if each.done == assignment.size}

    def act() -> ResponseReturnValue:
        named = (each for each in assignment.classroom.students if each.id == form.student.data)
        student = next(named, None) or abort(404)
        if form.end.data:
            assignments.end_reopening(assignment, student)
        else:
            assignments.reopen(assignment, student, form.due_at(assignment.classroom))
            flash(gettext("The test is open for %(name)s.", name=student.name))
        return redirect(request.path, 303)

    return form.page(act, "classroom/reopen.html", assignment=assignment, finished=finished)


@blueprint.post("/assignments/<assignment_id>/delete")
@teachers_only
def delete(assignment_id: str) -> ResponseReturnValue:
    """Delete it and its marks."""
    assignment = taught_assignment(assignment_id)
    assignments.delete_assignment(assignment)
    flash(gettext("The assignment is deleted."))
    return redirect(url_for("classes.page", class_id=assignment.class_id), 303)


def _usual_due(classroom: Classroom) -> str:
    return classroom.local(now() + USUAL_TIME).replace(hour=23, minute=59).strftime(MINUTE)


def _groups(wanted: str | None) -> dict[str, list[DrillSet]]:
    """The teacher's own sets come first, with the one asked for if no menu holds it."""
    groups = {OWN_GROUP: own_sets(), **{name: [*sets] for name, sets in builtin_groups().items()}}
    if wanted:
        found = find_set(wanted)
        if all(found.id != other.id for sets in groups.values() for other in sets):
            groups[OWN_GROUP].insert(0, found)
    return groups


def _to_grid(assignment: Assignment) -> ResponseReturnValue:
    return redirect(url_for("marking.grid", assignment_id=assignment.id), 303)
