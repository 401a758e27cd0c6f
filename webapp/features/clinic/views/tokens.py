"""One token: hearing it, judging it blind, and correcting what the machine measured."""

from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from webapp.audio.pcm import to_base64
from webapp.features.clinic import judging, review, tokens
from webapp.features.clinic.access import clinicians_only, own_token, own_visit
from webapp.features.clinic.forms import HeardForm, TokenForm
from webapp.features.clinic.spectrogram import Spectrogram, pitch_points
from webapp.features.clinic.tables import VisitToken
from webapp.features.clinic.utterances import odd_voices, utterances

blueprint = Blueprint("clinic_tokens", __name__)


@blueprint.get("/clinic/visits/<visit_id>/judge")
@clinicians_only
def judge(visit_id: str) -> ResponseReturnValue:
    """The next token to judge by ear, with nothing that gives its tone away."""
    visit = own_visit(visit_id, "review")
    if not any(map(judging.is_withheld, visit.tokens)):
        flash(gettext("No token is left to judge by ear."))
        return redirect(url_for("clinic_visits.visit", visit_id=visit_id), 303)
    waiting = list(filter(judging.is_waiting, judging.in_blind_order(visit)))
    last = judging.last_judged(visit)
    return render_template("clinic/judge.html", visit=visit, waiting=waiting, last=last)


@blueprint.post("/clinic/tokens/<token_id>/heard")
@clinicians_only
def heard(token_id: str) -> ResponseReturnValue:
    """Keep or undo a judgement. In a run the next token follows; otherwise the answer is shown."""
    found = own_token(token_id)
    form = TokenForm(found)

    def act() -> ResponseReturnValue:
        if form.undo.data:
            judging.undo(found)
        else:
            tones = (request.form.get(f"tone-{index}", "") for index in range(len(found.tones)))
            judging.judge(found, "".join(tones))
        if form.run.data:
            return redirect(url_for(".judge", visit_id=found.visit_id), 303)
        judging.reveal(found.visit, found)
        return redirect(url_for(".token", token_id=token_id), 303)

    return form.respond(act, lambda: _page(found, form.error))


@blueprint.post("/api/clinic/tokens/<token_id>/heard")
@clinicians_only
def heard_live(token_id: str) -> dict[str, Any]:
    """Keep a judgement made while recording, when the clinician knew the word."""
    judging.judge(own_token(token_id), HeardForm().read().heard.data, blind=False)
    return {}


@blueprint.route("/clinic/tokens/<token_id>", methods=["GET", "POST"])
@clinicians_only
def token(token_id: str) -> ResponseReturnValue:
    """The spectrogram and the edits."""
    found = own_token(token_id)
    form = TokenForm(found)

    def act() -> ResponseReturnValue:
        review.edit(found, form)
        return redirect(url_for(".token", token_id=token_id), 303)

    return form.respond(act, lambda: _page(found, form.error))


@blueprint.get("/api/clinic/tokens/<token_id>/audio")
@clinicians_only
def audio(token_id: str) -> dict[str, Any]:
    """The whole recording."""
    return {"pcm": to_base64(tokens.samples_of(own_token(token_id)))}


@blueprint.get("/api/clinic/tokens/<token_id>/spectrogram.png")
@clinicians_only
def spectrogram(token_id: str) -> Response:
    """The picture under the pitch track."""
    found = own_token(token_id)
    return Response(Spectrogram.of(found).png(tokens.samples_of(found)), mimetype="image/png")


def _page(found: VisitToken, error: str | None) -> str:
    samples = tokens.samples_of(found)
    return render_template(
        "clinic/token.html",
        token=found,
        figure=Spectrogram.of(found),
        points=pitch_points(found, samples),
        utterances=utterances(samples),
        is_odd=found.id in odd_voices(found.visit.tokens),
        form=TokenForm(found),
        error=error,
    )
