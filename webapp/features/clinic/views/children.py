"""The list of children, and one child's record."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import func, select

from webapp.accounts.identity import visitor
from webapp.features.clinic import records
from webapp.features.clinic.access import clinicians_only, own_child, own_children
from webapp.features.clinic.forms import (
    ChildDeletionForm,
    ChildForm,
    SharingForm,
)
from webapp.features.clinic.tables import Child, Visit, VisitToken
from webapp.storage.database import db

blueprint = Blueprint("clinic", __name__, url_prefix="/clinic")


@blueprint.get("")
@clinicians_only
def children() -> str:
    """The visitor's children, each with the day of their latest visit."""
    latest = select(func.max(Visit.day)).where(Visit.child_id == Child.id).scalar_subquery()
    rows = own_children().add_columns(latest).order_by(Child.reference, func.lower(Child.pseudonym))
    return render_template("clinic/children.html", rows=db.session.execute(rows).all())


@blueprint.route("/children/new", methods=["GET", "POST"])
@clinicians_only
def new() -> ResponseReturnValue:
    """Make a record."""
    form = ChildForm()
    return form.page(lambda: _back_to(records.create(form)), "clinic/edit.html", child=None)


@blueprint.get("/children/<child_id>")
@clinicians_only
def child(child_id: str) -> str:
    """The record, its visits and who may open it."""
    return _record(own_child(child_id))


@blueprint.route("/children/<child_id>/edit", methods=["GET", "POST"])
@clinicians_only
def edit(child_id: str) -> ResponseReturnValue:
    """Change the record, or withdraw consent."""
    found = own_child(child_id)
    form = ChildForm(found)

    def act() -> ResponseReturnValue:
        records.update(found, form)
        flash(gettext("The record is saved."))
        return _back_to(found)

    return form.page(act, "clinic/edit.html", child=found)


@blueprint.post("/children/<child_id>/clinicians")
@clinicians_only
def share(child_id: str) -> ResponseReturnValue:
    """Add a colleague by their username, or take a clinician off."""
    found = own_child(child_id)
    form = SharingForm()

    def act() -> ResponseReturnValue:
        if leaving_id := form.remove.data:
            records.unshare(found, leaving_id)
        else:
            records.share(found, form.username.data)
        flash(gettext("Access to the record is changed."))
        is_theirs = visitor() in found.clinicians
        return _back_to(found) if is_theirs else redirect(url_for(".children"), 303)

    return form.respond(act, lambda: _record(found, sharing=form))


@blueprint.post("/children/<child_id>/delete")
@clinicians_only
def delete(child_id: str) -> ResponseReturnValue:
    """Delete the record for good."""
    found = own_child(child_id)
    form = ChildDeletionForm()

    def act() -> ResponseReturnValue:
        records.delete_child(found, form.pseudonym.data)
        flash(gettext("The record and all its recordings are deleted."))
        return redirect(url_for(".children"), 303)

    return form.respond(act, lambda: _record(found, deletion=form))


def _record(found: Child, **sent: SharingForm | ChildDeletionForm) -> str:
    counts = (
        select(VisitToken.visit_id, func.count())
        .join(Visit)
        .where(Visit.child_id == found.id, ~VisitToken.replaced)
        .group_by(VisitToken.visit_id)
    )
    recorded = dict(db.session.execute(counts).all())
    forms = {"sharing": SharingForm(), "deletion": ChildDeletionForm()}
    return render_template("clinic/child.html", child=found, recorded=recorded, **forms | sent)


def _back_to(found: Child) -> ResponseReturnValue:
    return redirect(url_for(".child", child_id=found.id), 303)
