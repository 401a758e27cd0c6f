"""Importing recordings: a preview of what each file is, then one request for each file."""

from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask_babel import gettext
from sqlalchemy import select

from webapp.audio import Floats
from webapp.audio.decoding import decode
from webapp.drills.word_import import dictionary_meaning
from webapp.features.clinic import labels, protocols, tokens
from webapp.features.clinic.access import (
    clinicians_only,
    lock,
    own_child,
    own_visit,
    require_consent,
)
from webapp.features.clinic.forms import (
    FileForm,
    VisitForm,
)
from webapp.features.clinic.tables import VisitToken
from webapp.features.clinic.utterances import Stretch, has_more_than, utterances
from webapp.mandarin.drill import Item
from webapp.mandarin.target import parse_target
from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.web.errors import MALFORMED
from webapp.web.language import explain
from webapp.web.security import large_form
from webapp.web.uploads import uploaded_file
from webapp.web.writing import headword

MAX_NAME_LENGTH = 255

NO_ANSWER = N_(
    "It is not a prompt, a pause and one answer. Import it with that box unticked, and trim it."
)

blueprint = Blueprint("clinic_import", __name__)


@blueprint.get("/clinic/children/<child_id>/import")
@clinicians_only
def page(child_id: str) -> str:
    """Choose files, check the preview, import."""
    child = own_child(child_id)
    require_consent(child)
    return render_template(
        "clinic/import.html", child=child, form=VisitForm(), max_files=tokens.MAX_TOKENS
    )


@blueprint.post("/api/clinic/import/preview")
@clinicians_only
@large_form
def preview() -> dict[str, Any]:
    """What each of the `names`, one to a line, would be imported as. Nothing is stored."""
    names = [name[:MAX_NAME_LENGTH] for name in request.form["names"].split("\n")]
    if len(names) > tokens.MAX_TOKENS:
        raise InputError(tokens.TOO_MANY, limit=tokens.MAX_TOKENS)
    text = request.form.get("list")
    found, absent = labels.from_list(names, text) if text else (labels.from_names(names), [])
    return {"files": [_row(label) for label in found], "absent": absent}


@blueprint.post("/api/clinic/children/<child_id>/imports")
@clinicians_only
def start(child_id: str) -> dict[str, Any]:
    """An empty visit for the files."""
    child = own_child(child_id, "record")
    form = VisitForm().read()
    form.protocol.data = "import"
    visit = protocols.start_visit(child, form)
    return {"id": visit.id, "url": url_for("clinic_visits.visit", visit_id=visit.id)}


@blueprint.post("/api/clinic/visits/<visit_id>/files/<int:position>")
@clinicians_only
def add(visit_id: str, position: int) -> dict[str, Any]:
    """Score and keep one file, once however often it is sent. Its name is not kept."""
    visit = own_visit(visit_id, "record")
    require_consent(visit.child)
    if visit.protocol != "import" or position >= tokens.MAX_TOKENS:
        raise InputError(MALFORMED)
    with uploaded_file("audio") as file:
        samples = decode(file)
    form = FileForm().read()
    target = parse_target(form.pinyin.data, hanzi=form.hanzi.data)
    item = Item(target.hanzi, "", target.pinyin, dictionary_meaning(target.hanzi, target.pinyin))
    elicitation = form.elicitation.data
    trim = _answer_in(samples, len(target.syllables)) if form.prompted.data else None
    token = tokens.new_token(item, samples, position=position, elicitation=elicitation, trim=trim)
    lock(visit.child)
    if not db.session.scalar(select(VisitToken.id).filter_by(visit_id=visit.id, position=position)):
        tokens.add(visit, token)
    return {"reason": token.result["reason"] and gettext(token.result["reason"])}


def _answer_in(samples: Floats, syllables: int) -> Stretch:
    """The second of two sayings of the word. A lone one may well be the adult's, so is refused."""
    match utterances(samples):
        case [_, answer] if not has_more_than(syllables, tokens.between(samples, *answer)):
            return answer
    raise InputError(NO_ANSWER)


def _row(label: labels.Label | InputError) -> dict[str, Any]:
    if isinstance(label, InputError):
        return {"error": explain(label)}
    target = label.target
    fields = {"pinyin": target.pinyin, "hanzi": target.hanzi, "elicitation": label.elicitation}
    return headword(target) | fields
