"""Starting a visit, recording its words, and the list of its tokens."""

from typing import Any

from flask import Blueprint, Response, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from webapp.audio.pcm import to_base64
from webapp.drills.sources import own_lists
from webapp.drills.tables import ListPicture, WordList
from webapp.features.clinic import judging, protocols, records, sounds, takes
from webapp.features.clinic.access import (
    clinicians_only,
    log,
    own_child,
    own_visit,
    require_consent,
)
from webapp.features.clinic.forms import ElicitationForm, VisitDetailsForm, VisitForm
from webapp.features.clinic.tables import Visit, VisitToken
from webapp.features.clinic.utterances import odd_voices
from webapp.mandarin.pictures import picture_word
from webapp.messages import N_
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
    """Its tokens. An answer shows only once the visitor has asked to see it."""
    found = own_visit(visit_id)
    return render_template("clinic/visit.html", visit=found, odd=odd_voices(found.tokens))


@blueprint.route("/clinic/visits/<visit_id>/edit", methods=["GET", "POST"])
@clinicians_only
def edit(visit_id: str) -> ResponseReturnValue:
    """Change the date and the notes."""
    found = own_visit(visit_id)
    form = VisitDetailsForm(found)

    def act() -> ResponseReturnValue:
        found.day = records.past_day(form.day.data, found.child.born_on)
        found.note, found.conclusion = form.note.data, form.conclusion.data
        log(found.child_id, "edit", N_("One visit"))
        flash(gettext("The visit is saved."))
        return redirect(url_for(".visit", visit_id=visit_id), 303)

    return form.page(act, "clinic/edit_visit.html", visit=found)


@blueprint.post("/clinic/visits/<visit_id>/reveal")
@clinicians_only
def reveal(visit_id: str) -> ResponseReturnValue:
    """Show the visitor every answer."""
    judging.reveal(own_visit(visit_id, "review"))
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
    kept = {position: token.elicitation for position, token in found.recorded.items()}
    pictures = select(ListPicture.id).where(
        ListPicture.id.in_(item["picture_id"] for item in found.items)
    )
    picture_ids = set(db.session.scalars(pictures))
    targets = [found.item(position).target() for position in range(len(found.items))]
    words = [
        headword(target)
        | {"picture": _picture_url(found, position, picture_ids), "kept": kept.get(position)}
        | {"syllables": len(target.syllables)}
        for position, target in enumerate(targets)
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


@blueprint.post("/api/clinic/visits/<visit_id>/items/<int:position>/redo")
@clinicians_only
def redo(visit_id: str, position: int) -> dict[str, Any]:
    """Set aside what was recorded for a word, and ask for it again."""
    found = own_visit(visit_id, "record")
    found.item(position)
    takes.redo_item(found, position)
    return {}


@blueprint.get("/api/clinic/visits/<visit_id>/items/<int:position>/sound")
@clinicians_only
def sound(visit_id: str, position: int) -> dict[str, Any]:
    """The word, for the child to imitate."""
    found = own_visit(visit_id)
    return {"pcm": to_base64(sounds.prompt_sound(found.child, found.item(position)))}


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
    word = picture_word(item.hanzi, item.pinyin)
    if word and found.protocol != "xu":
        return url_for("static", filename=word.picture_file)
    return None
