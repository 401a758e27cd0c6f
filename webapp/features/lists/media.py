"""Keeping a word's recording and picture. The caller commits."""

from io import BytesIO
from typing import BinaryIO

from sqlalchemy import delete, exists, func, select

from webapp.accounts.tables import Person
from webapp.audio import Floats
from webapp.audio.flac import to_flac
from webapp.audio.live import find_utterance
from webapp.drills.sources import list_item
from webapp.drills.tables import ListPicture, ListRecording, ListWord
from webapp.features.voices.models import spoken_part
from webapp.messages import N_, InputError
from webapp.scoring.result import Result
from webapp.server.scoring_pool import score, scoring_pool
from webapp.storage.database import db

MAX_MEDIA_MB = 500
PICTURE_PIXELS = 480
MAX_MEGAPIXELS = 16  # After a JPEG's own reduction, which takes in any camera's photo.
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")

NOT_A_PICTURE = N_("That is not a picture, or it is damaged. Use a JPEG, PNG, WebP or GIF file.")
TOO_MANY_PIXELS = N_("That picture is too large. Make it smaller, or save it as JPEG.")


def keep_recording(owner: Person, word: ListWord, samples: Floats) -> Result:
    """Make this the word's model unless it has no speech, and say what the scorer hears in it."""
    target = list_item(word).target()
    samples = samples[scoring_pool.call(find_utterance, samples, len(target.syllables))]
    result = score(samples, target)
    if result.reason and result.problem in ("silent", "noise"):
        raise InputError(result.reason.template)
    flac = to_flac(spoken_part(samples, result) if result.syllables else samples)
    word.recording_id = _stored(owner, ListRecording(person_id=owner.id, flac=flac))
    collect(owner.id)
    return result


def keep_picture(owner: Person, word: ListWord, file: BinaryIO) -> None:
    """Show this picture with the word: small, upright and without the camera's notes."""
    word.picture_id = _stored(owner, ListPicture(person_id=owner.id, webp=_thumbnail(file)))
    collect(owner.id)


def collect(owner_id: str) -> None:
    """Delete the person's recordings and pictures that no list has any longer."""
    db.session.flush()
    for table, key in ((ListRecording, ListWord.recording_id), (ListPicture, ListWord.picture_id)):
        unused = ~exists().where(key == table.id)
        db.session.execute(delete(table).where(table.person_id == owner_id, unused))


def _stored(owner: Person, row: ListRecording | ListPicture) -> str:
    db.session.add(row)
    db.session.flush()
    sizes = (
        select(func.sum(func.length(ListRecording.flac))).filter_by(person_id=owner.id),
        select(func.sum(func.length(ListPicture.webp))).filter_by(person_id=owner.id),
    )
    if sum(db.session.scalar(size) or 0 for size in sizes) > MAX_MEDIA_MB * 1_000_000:
        raise InputError(
            N_("Your lists can hold %(limit)s MB of recordings and pictures. Remove some first."),
            limit=MAX_MEDIA_MB,
        )
    return row.id


def _thumbnail(file: BinaryIO) -> bytes:
    from PIL import Image, ImageOps

    size, webp = (PICTURE_PIXELS, PICTURE_PIXELS), BytesIO()
    try:
        with Image.open(file, formats=PICTURE_FORMATS) as image:
            image.draft("RGB", size)
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise InputError(TOO_MANY_PIXELS)
            image.thumbnail(size)
            ImageOps.exif_transpose(image).convert("RGBA").save(webp, "WEBP")
    except Image.DecompressionBombError as error:
        raise InputError(TOO_MANY_PIXELS) from error
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(NOT_A_PICTURE) from error
    return webp.getvalue()
