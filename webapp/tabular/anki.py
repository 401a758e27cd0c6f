"""The notes of an Anki deck: a zip that holds an SQLite database, whose fields are HTML."""

import html
import re
import sqlite3
from collections import defaultdict
from compression import zstd
from contextlib import closing
from zipfile import ZipFile

from webapp.messages import N_, InputError
from webapp.tabular.rows import MAX_COLUMNS, MAX_LINES

# Newest first. Beside a newer one, the oldest holds only a note that asks for an upgrade.
COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")
MAX_COLLECTION_MB = 40
MAX_NOTE_BYTES = 1_000_000

TOO_MANY_NOTES = N_("That deck is too large. Export a part of it, without media or scheduling.")

_UNSEEN = re.compile(r"\[sound:[^]\[]*\]|<(style|script|rt|rp)\b[^<>]*>[^<]*</\1>", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|div|p|li|ul|ol|hr|table|tr|td)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_INLINE = re.compile(r"</?(?:span|font|b|i|u|a|em|strong|img|ruby|rb|su[bp])(?:\s[^<>]*)?/?>", re.I)
_CLOZE = re.compile(r"\{\{c\d+::([^{}:]*+)[^{}]*+\}\}")
_ENTITY = re.compile(r"&#?\w{2,8};")


def is_deck(archive: ZipFile) -> bool:
    """Whether the zip is an .apkg file."""
    return not set(COLLECTIONS).isdisjoint(archive.namelist())


def notes_by_type(archive: ZipFile) -> list[list[list[str]]]:
    """Each note's fields as text, in the order of their making, with the commonest type first."""
    types = defaultdict(list)
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(_collection(archive))
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_NOTE_BYTES)
        # A view or a computed column could keep the server busy for ever.
        kind = database.execute("SELECT type FROM sqlite_schema WHERE name = 'notes'").fetchone()
        if kind != ("table",) or any(c[-1] for c in database.execute("PRAGMA table_xinfo(notes)")):
            raise sqlite3.DatabaseError
        length = 0
        for count, (type_id, fields) in enumerate(database.execute("SELECT mid, flds FROM notes")):
            if count == MAX_LINES or (length := length + len(fields)) > MAX_COLLECTION_MB * 1e6:
                raise InputError(TOO_MANY_NOTES)
            types[type_id].append([as_text(each) for each in fields.split("\x1f")[:MAX_COLUMNS]])
    return sorted(types.values(), key=len, reverse=True)


def as_text(field: str) -> str:
    """What a card shows of a field: no tags, sounds or cloze marks."""
    field = _INLINE.sub("", _BREAK.sub(" ", _UNSEEN.sub("", field)))
    return _ENTITY.sub(_character, _CLOZE.sub(r"\1", field))


def _character(entity: re.Match[str]) -> str:
    """Never a mark that would end a cell or a line."""
    character = html.unescape(entity[0])
    return " " if character.isspace() else character.replace('"', "”")


def _collection(archive: ZipFile) -> bytearray:
    name = next(name for name in COLLECTIONS if name in archive.namelist())
    limit = MAX_COLLECTION_MB * 1_000_000
    with archive.open(name) as member:
        data = bytearray((zstd.open(member) if name == COLLECTIONS[0] else member).read(limit + 1))
    if len(data) > limit:
        raise InputError(TOO_MANY_NOTES)
    data[18:20] = b"\1\1"  # SQLite opens no database in memory whose header asks for a WAL.
    return data
