"""The pages that children play on."""

from datetime import timedelta
from typing import Any

from flask import Blueprint, Flask, abort, render_template, request, url_for

from webapp.accounts import allowance
from webapp.accounts.identity import stored_visitor
from webapp.drills.attempt import MAX_UTC_OFFSET_MIN
from webapp.features.clinic.access import clinicians_only, own_child
from webapp.features.games import art, assigning, history, rounds, tasks
from webapp.features.games.levels import LEVELS
from webapp.features.games.players import NOT_YOURS, Player, find_player
from webapp.features.games.tables import Task
from webapp.mandarin.pictures import picture_file
from webapp.messages import InputError
from webapp.storage.base import now
from webapp.storage.database import db

blueprint = Blueprint("games", __name__)


def init_app(app: Flask) -> None:
    """Add the pages, and what other pages need in order to lead to them."""
    app.register_blueprint(blueprint)
    app.register_blueprint(assigning.blueprint)
    app.jinja_env.globals.update(
        game_levels=LEVELS,
        games_given=lambda: tasks.progress(find_player({})),
        picture_url=lambda name: url_for("static", filename=picture_file(name)),
    )


@blueprint.get("/games")
def page() -> str:
    """The games, for anyone."""
    return _lobby(find_player({}))


@blueprint.get("/games/home/<token>")
def home(token: str) -> str:
    """One child's games. The page holds nothing of their record, not even the pseudonym."""
    return _lobby(find_player({"home": token}))


@blueprint.get("/games/children/<child_id>/play")
@clinicians_only
def in_clinic(child_id: str) -> str:
    """One child's games, on their clinician's device."""
    return _lobby(find_player({"child": own_child(child_id, "play").id}))


@blueprint.post("/api/games/rounds")
def new_round() -> dict[str, Any]:
    """Deal a round of the form's `task` or `level`, or with neither, one that suits the player."""
    level = request.form.get("level")
    offset_min = request.form.get("utc_offset_min", 0, type=int)
    if (level and level not in LEVELS) or abs(offset_min) > MAX_UTC_OFFSET_MIN:
        abort(400)
    player, task = find_player(request.form), None
    if task_id := request.form.get("task"):
        task = db.session.scalar(player.tasks().where(Task.id == task_id))
        if not task:
            raise InputError(NOT_YOURS)
    if player.child_id:
        allowance.count_save(player.child_id)
    else:
        player = Player(person_id=stored_visitor().id)
    today = (now() + timedelta(minutes=offset_min)).date()
    return rounds.round_json(rounds.start_round(player, level, task, today), player)


def _lobby(player: Player) -> str:
    return render_template(
        "games/page.html",
        player=player,
        given=tasks.progress(player),
        suggested=history.level_of(player),
        earned=history.rounds_earned(player),
        pilots=art.pictures_for("pilot"),
        stickers=art.pictures_for("sticker"),
    )
