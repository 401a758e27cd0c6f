"""The sounds that a page asks for, and the administrator's page for installing voices."""

import math
from typing import Any

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from webapp.accounts.identity import role_required, visitor
from webapp.audio.decoding import decode
from webapp.audio.pcm import to_base64
from webapp.drills.prompt import prompt_in
from webapp.drills.sources import is_withheld
from webapp.features.voices import installing
from webapp.features.voices.models import model_recording
from webapp.features.voices.sources import DEFAULT_ADDRESS, open_source
from webapp.features.voices.tables import Voice
from webapp.messages import N_, InputError
from webapp.scoring.correction import corrected
from webapp.scoring.voice import MAX_SPAN_ST, MIN_SPAN_ST, VoiceProfile
from webapp.server.scoring_pool import score, scoring_pool
from webapp.storage.database import db
from webapp.synthesis.speech import CHILD, MAN, VOICES, WOMAN
from webapp.web.uploads import uploaded_file

# The built-in voice is trained on one woman's, and turns unnatural further from hers than this.
CENTRES_ST = (MAN.centre_st - 1, CHILD.centre_st + 2)

blueprint = Blueprint("voices", __name__)


def init_app(app: Flask) -> None:
    """The button installs from `VOICES_ADDRESS` alone: no visitor chooses what is fetched."""
    app.config.setdefault("VOICES_ADDRESS", DEFAULT_ADDRESS)
    app.jinja_env.globals["built_in_voices"] = {name: vars(each) for name, each in VOICES.items()}
    app.register_blueprint(blueprint)


@blueprint.get("/api/voices")
def voices() -> dict[str, Any]:
    """The model for a prompt."""
    slow = request.args.get("speed") == "slow"
    found = model_recording(prompt_in(request.args["prompt"]), voice=_asked_range(), slow=slow)
    about = {"kind": found.kind, "credit": found.credit, "times_s": found.times_s}
    return {"recording": about | {"pcm": to_base64(found.samples)}}


@blueprint.post("/api/corrections")
def correction() -> dict[str, Any]:
    """A recording with the target's pitch and length. Nothing is stored."""
    with uploaded_file("audio") as file:
        prompt = prompt_in(request.form["prompt"])
        samples = decode(file)
    if is_withheld(prompt.ref):
        abort(403)
    known = visitor().voice
    result = score(samples, prompt.target, profile=VoiceProfile(**known) if known else None)
    if result.status != "scored":
        raise InputError(N_("That recording is too unclear to correct. Say it again."))
    return {"pcm": to_base64(scoring_pool.call(corrected, samples, result))}


@blueprint.get("/voices")
@role_required("admin")
def page() -> str:
    """The installed voices, and the button."""
    return render_template("voices/page.html", voices=_voices())


@blueprint.get("/api/voices/progress")
@role_required("admin")
def progress() -> dict[str, Any]:
    """How far each installation under way has come."""
    return {
        voice.id: {"tried": voice.tried, "total": voice.total, "installed": voice.installed}
        for voice in _voices()
        if voice.is_installing
    }


@blueprint.post("/voices")
@role_required("admin")
def add() -> ResponseReturnValue:
    """Start installing, and answer at once."""
    installing.start_installing(open_source(current_app.config["VOICES_ADDRESS"]))
    return redirect(url_for(".page"), 303)


def _voices() -> list[Voice]:
    return list(db.session.scalars(select(Voice).order_by(Voice.added_at)))


def _asked_range() -> VoiceProfile:
    """The range asked of the built-in voice, or the nearest that it can speak in."""

    def within(name: str, lowest: float, highest: float) -> float:
        value = request.args.get(name, getattr(WOMAN, name), type=float)
        return min(max(value, lowest), highest) if math.isfinite(value) else abort(400)

    return VoiceProfile(
        within("centre_st", *CENTRES_ST), within("span_st", MIN_SPAN_ST, MAX_SPAN_ST)
    )
