"""Starting a visit, recording its words, and the list of its tokens."""

from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from webapp.drills.sources import own_lists
from webapp.drills.tables import ListPicture, WordList
from webapp.features.clinic import protocols, records, takes, tokens
from webapp.features.clinic.access import clinicians_only, own_child, own_visit, require_consent
from webapp.features.clinic.forms import (
    ElicitationForm,
    VisitForm,
)
from webapp.features.clinic.tables import Visit, VisitToken
from webapp.features.clinic.utterances import odd_voices
from webapp.mandarin.pictures import picture_words
from webapp.storage.database import db
from webapp.web.writing import headword

blueprint = Blueprint("clinic_visits", __name__)


@blueprint.route("/clinic/children/<child_id>/visits", methods=["GET", "POST"])
@clinicians_only
def new(child_id: str) -> ResponseReturnValue:
    """Choose a protocol."""
    child = own_child(child_id)
    require_consent(child)
    lists = own_lists().where(WordList.words.any()).order_by(WordList.created_at)
    form = VisitForm()

    def act() -> ResponseReturnValue:
        started = protocols.start_visit(child, form)
        first = ".session" if started.items else "clinic_listening.page"
        return redirect(url_for(first, visit_id=started.id), 303)

    return form.page(
        act, "clinic/new_visit.html", child=child, lists=db.session.scalars(lists).all()
    )


@blueprint.get("/clinic/visits/<visit_id>")
@clinicians_only
def visit(visit_id: str) -> str:
    """Its tokens. The machine's answer shows only for those that are judged or revealed."""
    found = own_visit(visit_id)
    return render_template("clinic/visit.html", visit=found, odd=odd_voices(found.tokens))


@blueprint.post("/clinic/visits/<visit_id>/reveal")
@clinicians_only
def reveal(visit_id: str) -> ResponseReturnValue:
    """Give up judging by ear."""
    tokens.reveal(own_visit(visit_id, "reveal"))
    return redirect(url_for(".visit", visit_id=visit_id), 303)


@blueprint.post("/clinic/visits/<visit_id>/delete")
@clinicians_only
def delete(visit_id: str) -> ResponseReturnValue:
    """Delete the visit for good."""
    found = own_visit(visit_id)
    records.delete_visit(found)
    flash(gettext("The visit and its recordings are deleted."))
    return redirect(url_for("clinic.child", child_id=found.child_id), 303)


@blueprint.get("/clinic/visits/<visit_id>/session")
@clinicians_only
def session(visit_id: str) -> str:
    """The words, one at a time, from where the visit was left."""
    found = own_visit(visit_id)
    require_consent(found.child)
    kept = {token.position: token.elicitation for token in found.tokens if not token.replaced}
    pictures = select(ListPicture.id).where(
        ListPicture.id.in_(item["picture_id"] for item in found.items)
    )
    picture_ids = set(db.session.scalars(pictures))
    words = [
        headword(found.item(position).target())
        | {"picture": _picture_url(found, position, picture_ids), "kept": kept.get(position)}
        for position in range(len(found.items))
    ]
    return render_template("clinic/session.html", visit=found, words=words)


@blueprint.post("/api/clinic/visits/<visit_id>/items/<int:position>/skip")
@clinicians_only
def skip(visit_id: str, position: int) -> dict[str, Any]:
    """Pass a word, and set aside what was recorded for it."""
    found = own_visit(visit_id, "record")
    found.item(position)
    takes.pass_item(found, position)
    return {}


@blueprint.post("/api/clinic/visits/<visit_id>/items/<int:position>/elicitation")
@clinicians_only
def mark(visit_id: str, position: int) -> dict[str, Any]:
    """Say, after recording a word, whether it was named or imitated."""
    found = own_visit(visit_id, "record")
    found.item(position)
    kept = select(VisitToken).filter_by(visit_id=found.id, position=position, replaced=False)
    db.one_or_abort(kept).elicitation = ElicitationForm().read().how.data
    return {}


@blueprint.get("/api/clinic/visits/<visit_id>/items/<int:position>/picture")
@clinicians_only
def picture(visit_id: str, position: int) -> Response:
    """The picture that a list's maker gave a word, for any of the child's clinicians."""
    picture_id = own_visit(visit_id).item(position).picture_id
    webp = db.one_or_abort(select(ListPicture.webp).filter_by(id=picture_id))
    return Response(webp, mimetype="image/webp")


def _picture_url(found: Visit, position: int, picture_ids: set[str]) -> str | None:
    item = found.item(position)
    if item.picture_id in picture_ids:
        return url_for(".picture", visit_id=found.id, position=position)
    word = picture_words().get(item.hanzi)
    if word and word.pinyin == item.pinyin and found.protocol != "xu":
        return url_for("static", filename=word.picture_file)
    return None
