"""The pages on which clinicians and teachers give games, and the home link."""

from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import delete, select

from webapp.features.classroom.access import require_active, taught_class, teachers_only
from webapp.features.classroom.tables import Student
from webapp.features.clinic.access import clinicians_only, log, own_child
from webapp.features.games import home_links, tasks
from webapp.features.games.forms import TaskForm
from webapp.features.games.players import Player
from webapp.features.games.tables import Task
from webapp.features.reports.family import weak_tones
from webapp.messages import N_
from webapp.storage.database import db

blueprint = Blueprint("game_tasks", __name__, url_prefix="/games")

blueprint.add_app_template_global(tasks.given, "game_tasks")
blueprint.add_app_template_global(tasks.title, "game_title")
blueprint.add_app_template_global(tasks.days_played, "game_days_played")
blueprint.add_app_template_global(home_links.home_link)
blueprint.add_app_template_global(home_links.home_path)


@blueprint.route("/children/<child_id>", methods=["GET", "POST"])
@clinicians_only
def for_child(child_id: str) -> ResponseReturnValue:
    """A child's games, their home link and how much they have played."""
    child = own_child(child_id, "edit" if request.method == "POST" else "view")

    def show(form: TaskForm) -> str:
        weak = sorted(map(str, weak_tones(child)))
        if weak and request.method != "POST":
            form.tone.data = weak
        given = tasks.progress(Player(child_id=child.id))
        return render_template(
            "games/for_child.html", child=child, form=form, given=given, weak=weak
        )

    return _task_page(show, lambda form: tasks.give(form, child_id=child.id), child_id=child.id)


@blueprint.post("/children/<child_id>/link")
@clinicians_only
def make_link(child_id: str) -> ResponseReturnValue:
    """Make a home link, and go back to the page that asked for it, which now shows it."""
    home_links.issue(own_child(child_id))
    log(child_id, "share", N_("Made a home link"))
    came_from = request.referrer or ""
    is_ours = came_from.startswith(request.host_url)
    return redirect(came_from if is_ours else url_for(".for_child", child_id=child_id), 303)


@blueprint.post("/children/<child_id>/link/withdraw")
@clinicians_only
def withdraw_link(child_id: str) -> ResponseReturnValue:
    """End the home link, for a game under way too."""
    home_links.withdraw(own_child(child_id))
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

    def show(form: TaskForm) -> str:
        games = tasks.class_games(classroom)
        return render_template("games/for_class.html", classroom=classroom, form=form, games=games)

    return _task_page(show, give, class_id=classroom.id)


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
