"""Choosing a goal, taking its check, and the path."""

from flask import Blueprint, Flask, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from webapp.accounts.identity import stored_visitor, visitor
from webapp.drills.set_progress import progress_in
from webapp.drills.sources import find_set
from webapp.features.course import placement
from webapp.features.course.path import goal_of, join, path_of
from webapp.mandarin.course import goals
from webapp.messages import N_, InputError
from webapp.web.forms import Flag, Form, choice, text

blueprint = Blueprint("course", __name__, url_prefix="/course")
blueprint.add_app_template_global(goal_of)


class GoalForm(Form):
    goal = choice(N_("Your goal"), {name: goal.title for name, goal in goals().items()})
    check = Flag()


class StartForm(Form):
    set_id = text()


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.get("")
def page() -> ResponseReturnValue:
    """The visitor's path, stage by stage."""
    if not (path := path_of(visitor())):
        return redirect(url_for(".choose_goal"))
    return render_template(
        "course/path.html", path=path, check=placement.check_under_way(visitor())
    )


@blueprint.route("/goal", methods=["GET", "POST"])
def choose_goal() -> ResponseReturnValue:
    """Choose a goal, and go on to its check or to the start of its path."""
    form = GoalForm()

    def act() -> ResponseReturnValue:
        person, goal = stored_visitor(), goals()[form.goal.data]
        placement.drop_check(person)
        # Whoever takes the check again keeps their place until they finish it.
        if not (form.check.data and goal == goal_of(person)):
            join(person, goal)
        if form.check.data:
            placement.begin_check(goal)
        return redirect(url_for(".check" if form.check.data else ".page"), 303)

    return form.page(act, "course/goal.html", goals=goals())


@blueprint.get("/check")
def check() -> ResponseReturnValue:
    """Say the check's items, from wherever the visitor left off."""
    if not (under_way := placement.check_under_way(visitor())):
        return redirect(url_for(".page"))
    drill_set = find_set(under_way.set_id)
    said = progress_in(visitor(), drill_set).ticks
    return render_template("course/check.html", set=drill_set, place=max(said, default=-1) + 1)


@blueprint.post("/check")
def finish_check() -> ResponseReturnValue:
    """Place the visitor by what they have said."""
    place = placement.finish_check(visitor())
    if place:
        flash(gettext("Check done. Your path skips what you can already say."))
    elif place == 0:
        flash(gettext("Check done. The beginning is the best place for you to start."))
    return redirect(url_for(".page"), 303)


@blueprint.post("/start")
def start_at() -> ResponseReturnValue:
    """Move the start of the path, to skip a set or to go back to one."""
    set_id, goal = StartForm().read().set_id.data, goal_of(visitor())
    if not goal or set_id not in goal.path:
        raise InputError(N_("That set is not on your path. Your goal may have changed."))
    join(visitor(), goal, goal.path.index(set_id))
    return redirect(url_for(".page"), 303)
