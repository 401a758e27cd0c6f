"""The pages on which clinicians and teachers give games, and the home link."""

from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import delete, select

from webapp.features.classroom.access import require_active, taught_class, teachers_only
from webapp.features.classroom.tables import Student
from webapp.features.clinic.access import clinicians_only, log, own_child
from webapp.features.games import players, tasks
from webapp.features.games.forms import TaskForm
from webapp.features.games.tables import Task
from webapp.messages import N_
from webapp.storage.database import db

blueprint = Blueprint("game_tasks", __name__, url_prefix="/games")

blueprint.add_app_template_global(tasks.given, "game_tasks")
blueprint.add_app_template_global(tasks.rounds_played, "game_rounds_played")
blueprint.add_app_template_global(tasks.days_played, "game_days_played")
blueprint.add_app_template_global(players.home_link)


@blueprint.route("/children/<child_id>", methods=["GET", "POST"])
@clinicians_only
def for_child(child_id: str) -> ResponseReturnValue:
    """A child's games, their home link and how much they have played."""
    child = own_child(child_id, "edit" if request.method == "POST" else "view")
    return _task_page(
        lambda form: render_template("games/for_child.html", child=child, form=form),
        lambda form: tasks.give(form, child_id=child.id),
        child_id=child.id,
    )


@blueprint.post("/children/<child_id>/link")
@clinicians_only
def make_link(child_id: str) -> str:
    """Show a new home link. Only its digest is kept, so it is shown this once."""
    child = own_child(child_id)
    log(child.id, "share", N_("Made a home link"))
    address = url_for("games.home", token=players.issue_home_link(child), _external=True)
    return render_template("games/for_child.html", child=child, form=TaskForm(), address=address)


@blueprint.post("/children/<child_id>/link/withdraw")
@clinicians_only
def withdraw_link(child_id: str) -> ResponseReturnValue:
    """End the home link, for a game under way too."""
    players.withdraw_home_link(own_child(child_id))
    log(child_id, "share", N_("Withdrew the home link"))
    flash(gettext("The home link no longer works."))
    return redirect(url_for(".for_child", child_id=child_id))


@blueprint.route("/classes/<class_id>", methods=["GET", "POST"])
@teachers_only
def for_class(class_id: str) -> ResponseReturnValue:
    """A class's games, and who has played how much."""
    classroom = taught_class(class_id)

    def give(form: TaskForm) -> None:
        require_active(classroom)
        student_id = form.student.data
        named = select(Student).filter_by(id=student_id, class_id=classroom.id)
        student = db.one_or_abort(named) if student_id else None
        tasks.give(form, student, class_id=classroom.id)

    return _task_page(
        lambda form: render_template("games/for_class.html", classroom=classroom, form=form),
        give,
        class_id=classroom.id,
    )


def _task_page(
    show: Callable[[TaskForm], str], give: Callable[[TaskForm], None], **owner: str
) -> ResponseReturnValue:
    """A POST gives a task, or removes one of the owner's. What was played of it stays."""
    form = TaskForm()

    def act() -> ResponseReturnValue:
        if task_id := form.remove.data:
            db.session.execute(delete(Task).filter_by(id=task_id, **owner))
        else:
            give(form)
        return redirect(request.path, 303)

    return form.respond(act, lambda: show(form))
