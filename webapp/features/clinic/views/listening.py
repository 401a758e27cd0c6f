"""The two-picture listening test."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.audio.pcm import to_base64
from webapp.features.clinic import protocols, sounds
from webapp.features.clinic.access import clinicians_only, hold_consent, own_visit, require_consent
from webapp.features.clinic.forms import TrialForm
from webapp.features.clinic.tables import ListeningTrial, Visit
from webapp.mandarin.pictures import picture_words
from webapp.messages import InputError
from webapp.storage.base import now
from webapp.web.errors import MALFORMED
from webapp.web.writing import headword

blueprint = Blueprint("clinic_listening", __name__)


@blueprint.post("/clinic/visits/<visit_id>/listening")
@clinicians_only
def start(visit_id: str) -> ResponseReturnValue:
    """Add the test to a visit: in quiet, or with `?noise` in noise."""
    visit = own_visit(visit_id, "record")
    hold_consent(visit.child)
    if not _asked_trials(visit):
        snr_db = protocols.SNR_DB if "noise" in request.args else None
        visit.trials += protocols.listening_trials(snr_db, len(visit.trials))
    return redirect(url_for(".page", visit_id=visit_id, noise=request.args.get("noise")), 303)


@blueprint.get("/clinic/visits/<visit_id>/listening")
@clinicians_only
def page(visit_id: str) -> str:
    """The trials, from the first that has no answer."""
    visit = own_visit(visit_id)
    require_consent(visit.child)
    trials = [
        {
            "position": trial.position,
            "pictures": [_shown(word) for word in trial.left_and_right],
            "answered": bool(trial.answered_at),
        }
        for trial in _asked_trials(visit)
    ]
    words = dict.fromkeys(sorted(trial.spoken for trial in visit.trials))
    return render_template(
        "clinic/listening.html", visit=visit, trials=trials, words=list(map(_shown, words))
    )


@blueprint.get("/api/clinic/visits/<visit_id>/trials/<int:position>")
@clinicians_only
def sound(visit_id: str, position: int) -> dict[str, Any]:
    """The word as the child hears it, and whose voice that is."""
    visit = own_visit(visit_id)
    samples, voice = sounds.trial_sound(visit.child, _trial(visit, position))
    return {"pcm": to_base64(samples), "voice": voice}


@blueprint.post("/api/clinic/visits/<visit_id>/trials/<int:position>")
@clinicians_only
def answer(visit_id: str, position: int) -> dict[str, Any]:
    """Keep the side that the child chose, or a skip. Nothing tells them how they did."""
    visit = own_visit(visit_id, "record")
    require_consent(visit.child)
    trial, form = _trial(visit, position), TrialForm().read()
    side = form.choice.data
    trial.correct = None if side == "skip" else (side == "left") == trial.spoken_first
    trial.voice, trial.answered_at = form.voice.data, now()
    return {}


def _asked_trials(visit: Visit) -> list[ListeningTrial]:
    in_noise = "noise" in request.args
    return [trial for trial in visit.trials if (trial.snr_db is not None) == in_noise]


def _trial(visit: Visit, position: int) -> ListeningTrial:
    if position >= len(visit.trials):
        raise InputError(MALFORMED)
    return visit.trials[position]


def _shown(hanzi: str) -> dict[str, str]:
    word = picture_words()[hanzi]
    return headword(word.target()) | {"picture": url_for("static", filename=word.picture_file)}
