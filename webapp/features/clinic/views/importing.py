"""Importing recordings: a preview of what each file is, then one request for each file."""

from typing import Any

from flask import Blueprint, render_template, request
from flask_babel import gettext
from sqlalchemy import select

from webapp.audio import Floats
from webapp.audio.decoding import decode
from webapp.drills.storing import RECORDING_ID
from webapp.features.clinic import labels, records, tokens
from webapp.features.clinic.access import clinicians_only, hold_consent, own_child, require_consent
from webapp.features.clinic.forms import FileForm, PreviewForm, VisitForm
from webapp.features.clinic.tables import Child, Visit, VisitToken
from webapp.features.clinic.utterances import Stretch, has_more_than, utterances
from webapp.mandarin.target import parse_target
from webapp.messages import N_, InputError
from webapp.storage.base import new_id
from webapp.storage.database import db
from webapp.storage.tables import Deletion
from webapp.web.errors import MALFORMED
from webapp.web.language import explain
from webapp.web.security import large_form
from webapp.web.uploads import uploaded_file
from webapp.web.writing import headword

MAX_NAME_LENGTH = 255
MAX_POSITION = 1_000_000  # Files that are left out use up positions too.

NO_ANSWER = N_(
    "It is not a prompt, a pause and one answer. Import it with that box unticked, and trim it."
)

blueprint = Blueprint("clinic_import", __name__)


@blueprint.get("/clinic/children/<child_id>/import")
@clinicians_only
def page(child_id: str) -> str:
    """Choose files, check the preview, import. With `?visit`, they are added to that one.

    Otherwise the page is given an id for a visit, which is made with the first file that is kept.
    """
    child = own_child(child_id)
    require_consent(child)
    visit = _visit_of(child, request.args.get("visit", ""))
    after_tokens = [token.position + 1 for token in visit.tokens] if visit else []
    return render_template(
        "clinic/import.html",
        child=child,
        visit=visit,
        visit_id=visit.id if visit else new_id(),
        first=max([len(visit.items) if visit else 0, *after_tokens]),
        form=VisitForm(),
        max_files=tokens.MAX_TOKENS,
    )


@blueprint.post("/api/clinic/import/preview")
@clinicians_only
@large_form
def preview() -> dict[str, Any]:
    """What each of the `names`, one to a line, would be imported as. Nothing is stored."""
    form = PreviewForm().read()
    names = [name[:MAX_NAME_LENGTH] for name in form.names.data.split("\n")]
    if len(names) > tokens.MAX_TOKENS:
        raise InputError(tokens.TOO_MANY, limit=tokens.MAX_TOKENS)
    text = form.list.data
    found, absent = labels.from_list(names, text) if text else (labels.from_names(names), [])
    return {"files": [_row(label) for label in found], "absent": absent}


@blueprint.post("/api/clinic/children/<child_id>/visits/<visit_id>/files/<int:position>")
@clinicians_only
def add(child_id: str, visit_id: str, position: int) -> dict[str, Any]:
    """Score and keep one file, unless the visit has that very sound. Its name is not kept.

    A fault of the file is answered with `left_out`. Any other refusal would meet every file.
    """
    child = own_child(child_id, "record")
    require_consent(child)
    if not RECORDING_ID.fullmatch(visit_id) or position > MAX_POSITION:
        raise InputError(MALFORMED)
    with uploaded_file("audio") as file:
        form = FileForm().read()
        try:
            token = _token(decode(file), form, position)
        except InputError as error:
            return {"left_out": explain(error)}
    hold_consent(child)
    visit = _visit_of(child, visit_id) or _new_visit(child, visit_id, form)
    if position < len(visit.items):
        raise InputError(MALFORMED)
    same = select(VisitToken).filter_by(visit_id=visit.id, length_s=token.length_s, flac=token.flac)
    stored = db.session.scalar(same.limit(1))
    if not stored:
        tokens.add(visit, token)
    elif stored.position != position:
        return {"left_out": gettext("This recording is already in the visit.")}
    return {"reason": token.translated(token.result["reason"])}


def _visit_of(child: Child, visit_id: str) -> Visit | None:
    if not RECORDING_ID.fullmatch(visit_id):
        return None
    return db.session.scalar(select(Visit).filter_by(id=visit_id, child_id=child.id))


def _new_visit(child: Child, visit_id: str, form: FileForm) -> Visit:
    was_deleted = db.session.scalar(select(Deletion.id).filter_by(row_id=visit_id))
    if was_deleted or db.session.get(Visit, visit_id):
        raise InputError(N_("This visit has been deleted, or is not yours."))
    day = records.past_day(form.day.data, child.born_on)
    visit = Visit(id=visit_id, child_id=child.id, day=day, protocol="import", note=form.note.data)
    db.session.add(visit)
    db.session.flush()
    return visit


def _token(samples: Floats, form: FileForm, position: int) -> VisitToken:
    target = parse_target(form.pinyin.data, hanzi=form.hanzi.data)
    trim = _answer_in(samples, len(target.syllables)) if form.prompted.data else None
    item, how = tokens.item_for(target), form.elicitation.data
    return tokens.new_token(item, samples, position=position, elicitation=how, trim=trim)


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
