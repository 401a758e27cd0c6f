"""A child's report, its exports, and the clinician's reference group."""

from urllib.parse import quote

from flask import Blueprint, Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import force_locale, get_locale
from sqlalchemy import func, select

from webapp.audio.pitch import to_hz
from webapp.features.clinic import tables, tokens
from webapp.features.clinic.access import clinicians_only, log_access, own_child, own_visit
from webapp.features.reports import charts, exports, reference
from webapp.features.reports.speech import CONTRASTS
from webapp.features.reports.visits import GUESSING, History, stale_tokens
from webapp.messages import N_
from webapp.scoring.scorer import model_version
from webapp.storage.database import db
from webapp.tabular.sheets import file_name
from webapp.web.downloads import download

LANGUAGES = {"en": "English", "zh_Hans": "中文"}
RESCORED_AT_ONCE = 20

blueprint = Blueprint("reports", __name__)


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.context_processor
def _for_templates() -> dict[str, object]:
    return {
        "charts": charts,
        "names": tables,
        "to_hz": to_hz,
        "CONTRASTS": CONTRASTS,
        "GUESSING": GUESSING,
        "LANGUAGES": LANGUAGES,
    }


@blueprint.get("/clinic/children/<child_id>/report")
@clinicians_only
def child(child_id: str) -> str:
    """The report on `?visit`, or on the latest, in `?language` or the visitor's own."""
    language = request.args.get("language", "")
    with force_locale(language if language in LANGUAGES else get_locale()):
        return _report(own_child(child_id, "report"), request.args.get("visit"))


def _report(child: tables.Child, visit_id: str | None) -> str:
    if stale := _count_stale(child):
        return render_template("reports/rescoring.html", child=child, left=stale)
    if visit_id and all(visit.id != visit_id for visit in child.visits):
        abort(404)
    history = History(child)
    named = (each for each in history.assessments if each.visit.id == visit_id)
    shown = next(named, None) if visit_id else history.latest
    page = {"child": child, "history": history, "shown": shown}
    if not shown or shown.withheld:
        return render_template("reports/not_yet.html", **page)
    return render_template(
        "reports/report.html",
        **page,
        listening=history.listening_near(shown),
        group=reference.own_group(),
        reference=reference,
        model=model_version(),
    )


@blueprint.post("/clinic/visits/<visit_id>/report")
@clinicians_only
def reveal(visit_id: str) -> ResponseReturnValue:
    """Give up judging the rest of a visit blind, in order to see its report."""
    visit = own_visit(visit_id, "reveal")
    tokens.reveal(visit)
    return redirect(url_for(".child", child_id=visit.child_id, visit=visit.id), 303)


@blueprint.post("/api/clinic/children/<child_id>/rescoring")
@clinicians_only
def rescore(child_id: str) -> dict[str, int]:
    """Score a few more tokens with the installed model."""
    child = own_child(child_id, "report")
    for token_id in db.session.scalars(stale_tokens(child).limit(RESCORED_AT_ONCE)).all():
        tokens.rescore(db.session.get_one(tables.VisitToken, token_id))
        db.session.commit()
    return {"left": _count_stale(child)}


@blueprint.get("/clinic/children/<child_id>/tokens.csv")
@clinicians_only
def table(child_id: str) -> Response:
    """Every token of every visit."""
    child = own_child(child_id, "export", N_("CSV"))
    return download(child.pseudonym, "csv", [exports.token_sheet(child.visits)])


@blueprint.get("/clinic/visits/<visit_id>/recordings.zip")
@clinicians_only
def recordings(visit_id: str) -> Response:
    """A visit's sounds, TextGrids and table."""
    visit = own_visit(visit_id, "export", N_("WAV, TextGrids and CSV"))
    name = quote(file_name(f"{visit.child.pseudonym} {visit.day}", "zip"))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(exports.archive(db.engine, visit), mimetype="application/zip", headers=headers)


@blueprint.get("/clinic/reference", endpoint="reference")
@clinicians_only
def reference_page() -> str:
    """The group, and who could be in it."""
    children = _logged_reference_children()
    return render_template(
        "reports/reference.html",
        group=reference.own_group(),
        usable={child: reference.member_from(child) for child in children},
        reference=reference,
    )


@blueprint.post("/clinic/reference")
@clinicians_only
def form_group() -> ResponseReturnValue:
    """Start again from the reference children as they now are. The page then trains it."""
    _logged_reference_children()
    reference.form_group()
    return redirect(url_for(".reference"), 303)


@blueprint.post("/api/clinic/reference/training")
@clinicians_only
def train() -> dict[str, int]:
    """Make one more of the group's networks."""
    if (group := reference.own_group()) and group.fits_left:
        reference.fit_next(group)
    db.session.expire_all()
    group = reference.own_group()
    return {"left": group.fits_left if group else 0}


def _count_stale(child: tables.Child) -> int:
    return db.session.scalar(select(func.count()).select_from(stale_tokens(child).subquery())) or 0


def _logged_reference_children() -> list[tables.Child]:
    children = list(reference.reference_children())
    for each in children:
        log_access(each.id, "report", N_("As one of a reference group"))
    return children
