"""Adding a recording or a picture to a word, and showing the picture to whoever may practise it."""

from io import BytesIO
from typing import Any

from flask import Blueprint, Response, url_for
from flask_babel import gettext
from sqlalchemy import select

from webapp.accounts.identity import visitor
from webapp.audio.decoding import decode
from webapp.audio.pcm import to_base64
from webapp.drills.prompt import find_prompt
from webapp.drills.sources import own_lists
from webapp.drills.tables import ListPicture, ListRecording, ListWord, WordList
from webapp.features.lists import media
from webapp.messages import N_, InputError
from webapp.storage.database import db, purge_deleted
from webapp.web.transactions import after_commit
from webapp.web.uploads import uploaded_file

blueprint = Blueprint("media", __name__, url_prefix="/api")


@blueprint.get("/sets/<set_id>/<int:index>/picture")
def picture(set_id: str, index: int) -> Response:
    """The picture of a word in a set that the visitor may practise."""
    return _picture(find_prompt({"set": set_id, "item": index}).picture_id)


@blueprint.get("/words/<word_id>/picture")
def own_picture(word_id: str) -> Response:
    """The picture of a word being edited."""
    return _picture(_own(word_id).picture_id)


@blueprint.get("/words/<word_id>/recording")
def own_recording(word_id: str) -> dict[str, str]:
    """The recording of a word being edited."""
    flac = db.one_or_abort(select(ListRecording.flac).filter_by(id=_own(word_id).recording_id))
    return {"pcm": to_base64(decode(BytesIO(flac)))}


@blueprint.post("/words/<word_id>/recording")
def add_recording(word_id: str) -> dict[str, Any]:
    """Keep a model, and warn if a student who copied it would not pass."""
    word = _own_with_account(word_id)
    with uploaded_file("file") as file:
        result = media.keep_recording(visitor(), word, decode(file))
    if result.accepted:
        return {"note": gettext("Recording saved. The scorer passes it.")}
    doubt = gettext("Recording saved, but the scorer would not pass it.")
    why = result.reason or result.advice
    return {"note": f"{doubt} {why.translated(gettext)}" if why else doubt}


@blueprint.post("/words/<word_id>/picture")
def add_picture(word_id: str) -> dict[str, Any]:
    """Keep a picture."""
    word = _own_with_account(word_id)
    with uploaded_file("file") as file:
        media.keep_picture(visitor(), word, file)
    address = url_for(".own_picture", word_id=word.id, version=word.picture_id)
    return {"note": gettext("Picture saved."), "picture": address}


@blueprint.delete("/words/<word_id>/<any(recording, picture):kind>")
def remove(word_id: str, kind: str) -> dict[str, Any]:
    """Take one of them off the word."""
    setattr(_own(word_id), f"{kind}_id", None)
    media.collect(visitor().id)
    after_commit(purge_deleted)
    return {"note": gettext("Removed.")}


def _picture(picture_id: str | None) -> Response:
    webp = db.one_or_abort(select(ListPicture.webp).filter_by(id=picture_id))
    return Response(webp, mimetype="image/webp")


def _own(word_id: str) -> ListWord:
    in_own_list = ListWord.list_id.in_(own_lists().with_only_columns(WordList.id))
    return db.one_or_abort(select(ListWord).filter_by(id=word_id).where(in_own_list))


def _own_with_account(word_id: str) -> ListWord:
    word = _own(word_id)
    if visitor().is_guest:
        raise InputError(N_("Sign in to add recordings and pictures."))
    return word
