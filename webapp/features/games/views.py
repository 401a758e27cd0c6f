"""The pages that children play on."""

from datetime import timedelta
from functools import cache
from typing import Any

from flask import Blueprint, Flask, abort, render_template, request, url_for

from webapp.accounts import allowance
from webapp.accounts.identity import stored_visitor
from webapp.audio.pcm import to_base64
from webapp.features.clinic.access import clinicians_only, own_child
from webapp.features.games import art, assigning, history, pitch_play, rounds, tasks
from webapp.features.games.forms import RoundForm
from webapp.features.games.levels import LEVELS
from webapp.features.games.players import NOT_YOURS, Player, find_player
from webapp.features.games.tables import Task
from webapp.features.voices.views import CENTRES_ST
from webapp.mandarin.pictures import picture_file
from webapp.messages import InputError
from webapp.scoring.voice import VoiceProfile
from webapp.server.scoring_pool import scoring_pool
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
    form = RoundForm().read()
    level, task_id = form.level.data or None, form.task.data or None
    player = find_player(request.form)
    task = tasks.up_next(player, task_id) if form.again.data else None
    if task_id and not task:
        task = db.session.scalar(player.tasks().where(Task.id == task_id))
        if not task:
            raise InputError(NOT_YOURS)
    if player.child_id:
        allowance.count_save(player.child_id)
    else:
        player = Player(person_id=stored_visitor().id)
    today = (now() + timedelta(minutes=form.utc_offset_min.data)).date()
    dealt = rounds.round_json(rounds.start_round(player, level, task, today), player)
    return dealt | {"task": task and task.id}


@blueprint.get("/api/games/sounds/<name>")
def sound(name: str) -> dict[str, str]:
    """A sound of pitch play in the built-in voice, as near to `centre_st` as that can sing."""
    if name not in pitch_play.SOUNDS:
        abort(404)
    centre_st = request.args.get("centre_st", pitch_play.TYPICAL_CHILD_ST, type=int)
    return {"pcm": _sung(name, min(max(centre_st, CENTRES_ST[0]), CENTRES_ST[1]))}


@cache
def _sung(name: str, centre_st: float) -> str:
    return to_base64(scoring_pool.call(pitch_play.sing, name, VoiceProfile(centre_st)))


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
