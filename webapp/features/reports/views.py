"""A child's report and exports, the family's page, and figures over all a clinician's children."""

from contextlib import AbstractContextManager
from urllib.parse import quote

from flask import Blueprint, Flask, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import force_locale, get_locale
from sqlalchemy import Select, func, select

from webapp.accounts.identity import visitor
from webapp.audio.pitch import to_hz
from webapp.features.clinic import judging, tables, tokens
from webapp.features.clinic.access import clinicians_only, log, log_access, own_child, own_visit
from webapp.features.reports import charts, exports, reference, whole_clinic
from webapp.features.reports.family import Advice
from webapp.features.reports.forms import FamilyForm
from webapp.features.reports.speech import CONTRASTS
from webapp.features.reports.visits import GUESSING, Assessment, History, stale_tokens
from webapp.messages import N_
from webapp.scoring.scorer import model_version
from webapp.storage.database import db
from webapp.tabular.sheets import file_name
from webapp.web.downloads import download
from webapp.web.transactions import commit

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
    with _asked_language():
        return _report(own_child(child_id, "report"), request.args.get("visit"))


def _report(child: tables.Child, visit_id: str | None) -> str:
    if visit_id and all(visit.id != visit_id for visit in child.visits):
        abort(404)
    if waiting := _rescoring_page(child):
        return waiting
    history = History(child)
    shown = history.find(visit_id) if visit_id else history.latest
    if not shown or shown.withheld:
        return _not_yet(child, history, shown)
    return render_template(
        "reports/report.html",
        child=child,
        history=history,
        shown=shown,
        listening=history.listening_near(shown),
        group=reference.own_group(),
        reference=reference,
        model=model_version(),
    )


@blueprint.route("/clinic/visits/<visit_id>/family", methods=["GET", "POST"])
@clinicians_only
def family(visit_id: str) -> ResponseReturnValue:
    """One sheet for the family, in `?language` or the visitor's own, with a comment to write."""
    visit = own_visit(visit_id, "report", N_("The page for the family"))
    form = FamilyForm(visit)

    def act() -> ResponseReturnValue:
        form.populate_obj(visit)
        log(visit.child_id, "edit", N_("The page for the family"))
        language = request.args.get("language")
        return redirect(url_for(".family", visit_id=visit_id, language=language), 303)

    with _asked_language():
        return form.respond(act, lambda: _rescoring_page(visit.child) or _family(visit, form))


def _family(visit: tables.Visit, form: FamilyForm) -> str:
    history = History(visit.child)
    shown = history.find(visit.id)
    if not shown or shown.withheld:
        return _not_yet(visit.child, history, shown)
    form.family_signature.data = form.family_signature.data or visitor().name
    return render_template(
        "reports/family.html",
        child=visit.child,
        shown=shown,
        advice=Advice(shown),
        change=history.step_to(shown, shown.lead),
        listening=history.listening_near(shown),
        form=form,
    )


@blueprint.post("/clinic/visits/<visit_id>/report")
@clinicians_only
def reveal(visit_id: str) -> ResponseReturnValue:
    """End the visitor's judging of a visit, in order to see its report or the family's page."""
    visit = own_visit(visit_id, "review")
    judging.reveal(visit)
    if "family" in request.args:
        return redirect(url_for(".family", visit_id=visit.id), 303)
    return redirect(url_for(".child", child_id=visit.child_id, visit=visit.id), 303)


@blueprint.post("/api/clinic/children/<child_id>/rescoring")
@clinicians_only
def rescore(child_id: str) -> dict[str, int]:
    """Score a few more of a child's tokens with the installed model."""
    return _rescore(stale_tokens(tables.Visit.child_id == own_child(child_id, "report").id))


@blueprint.get("/clinic/agreement")
@clinicians_only
def agreement() -> str:
    """How far the raters and the machine agree, over all the visitor's children."""
    if left := _count(stale_tokens(*whole_clinic.judged())):
        return render_template("reports/agreement.html", left=left)
    clinic = whole_clinic.WholeClinic()
    for child_id in clinic.child_ids:
        log_access(child_id, "report", N_("As part of the clinic’s agreement"))
    return render_template("reports/agreement.html", pooled=clinic, model=model_version())


@blueprint.post("/api/clinic/agreement/rescoring")
@clinicians_only
def rescore_judged() -> dict[str, int]:
    """Like `rescore`, for the judged tokens of all the visitor's children."""
    return _rescore(stale_tokens(*whole_clinic.judged()))


@blueprint.get("/clinic/children/<child_id>/tokens.csv")
@clinicians_only
def table(child_id: str) -> Response:
    """Every token of every visit."""
    child = own_child(child_id, "export", N_("CSV"))
    judging.note_targets_known(child)
    commit()
    return download(child.pseudonym, "csv", [exports.token_sheet(child.visits)])


@blueprint.get("/clinic/visits/<visit_id>/recordings.zip")
@clinicians_only
def recordings(visit_id: str) -> Response:
    """A visit's sounds, TextGrids and table."""
    visit = own_visit(visit_id, "export", N_("WAV, TextGrids and CSV"))
    judging.note_targets_known(visit.child, tables.Visit.id == visit.id)
    commit()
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


def _asked_language() -> AbstractContextManager[None]:
    language = request.args.get("language", "")
    forced: AbstractContextManager[None] = force_locale(
        language if language in LANGUAGES else get_locale()
    )
    return forced


def _not_yet(child: tables.Child, history: History, shown: Assessment | None) -> str:
    return render_template("reports/not_yet.html", child=child, history=history, shown=shown)


def _rescoring_page(child: tables.Child) -> str | None:
    """Visits are compared under one model, so any that another scored are scored again first."""
    left = _count(stale_tokens(tables.Visit.child_id == child.id))
    return render_template("reports/rescoring.html", child=child, left=left) if left else None


def _rescore(stale: Select[str]) -> dict[str, int]:
    for token_id in db.session.scalars(stale.limit(RESCORED_AT_ONCE)).all():
        tokens.rescore(db.session.get_one(tables.VisitToken, token_id))
        commit()
    return {"left": _count(stale)}


def _count(ids: Select[str]) -> int:
    return db.session.scalar(select(func.count()).select_from(ids.subquery())) or 0


def _logged_reference_children() -> list[tables.Child]:
    children = list(reference.reference_children())
    for each in children:
        log_access(each.id, "report", N_("As one of a reference group"))
    return children
