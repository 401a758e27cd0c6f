"""The access log: a child's for their clinicians, and the site's for an administrator."""

from flask import Blueprint, render_template, request
from sqlalchemy import Select, select

from webapp.accounts.identity import role_required
from webapp.features.clinic.access import clinicians_only, own_child
from webapp.features.clinic.tables import Access, Child
from webapp.storage.database import db

LINES_ON_PAGE = 100
MAX_PAGE = 1_000_000

blueprint = Blueprint("clinic_log", __name__)


@blueprint.get("/clinic/children/<child_id>/log")
@clinicians_only
def child(child_id: str) -> str:
    """Who has done what with this record."""
    found = own_child(child_id)
    return _page(select(Access).filter_by(child_id=found.id), found)


@blueprint.get("/admin/access-log")
@role_required("admin")
def site() -> str:
    """Every line, those of deleted records too. A record appears by its number alone."""
    return _page(select(Access), None)


def _page(query: Select[Access], found: Child | None) -> str:
    page = min(max(request.args.get("page", 0, type=int), 0), MAX_PAGE)
    newest = query.order_by(Access.at.desc()).offset(page * LINES_ON_PAGE)
    lines = db.session.scalars(newest.limit(LINES_ON_PAGE + 1)).all()
    return render_template(
        "clinic/log.html",
        child=found,
        lines=lines[:LINES_ON_PAGE],
        page=page,
        more=len(lines) > LINES_ON_PAGE,
    )
