"""Anki decks, in each version of the format."""

import sqlite3
from compression import zstd
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest

from webapp.messages import InputError
from webapp.tabular import anki
from webapp.tabular.files import file_pages

TABLE = "CREATE TABLE notes (id INTEGER PRIMARY KEY, mid INTEGER, flds TEXT)"
NOTES = [(7, "好\x1fgood"), (8, "<b>茶</b>\x1ftea<br>leaf[sound:1.mp3]"), (8, "水&nbsp;\x1fwater")]


def collection(notes, schema=TABLE):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(schema)
        for note in notes:
            database.execute("INSERT INTO notes (mid, flds) VALUES (?, ?)", note)
        database.commit()
        data = bytearray(database.serialize())
    data[18:20] = b"\2\2"  # As in a file that Anki has kept a write-ahead log for.
    return bytes(data)


def deck(members):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return BytesIO(file.getvalue())


@pytest.mark.parametrize("name", anki.COLLECTIONS)
def test_a_deck_gives_a_page_for_each_type_of_note(name):
    data = zstd.compress(collection(NOTES)) if name.endswith("b") else collection(NOTES)
    members = {"collection.anki2": collection([(1, "Please update")]), name: data}
    pages = file_pages(deck(members | {"0": bytes(6_000_000)}))
    assert [page.text for page in pages] == ["茶\ttea leaf\n水\twater", "好\tgood"]


@pytest.mark.parametrize(
    "data",
    [
        b"",
        collection(NOTES)[:5000],
        collection([], "CREATE VIEW notes AS SELECT 1 AS mid, 'a' AS flds"),
        collection([], "CREATE TABLE notes (mid, flds AS (mid))"),
    ],
    ids=["empty", "cut short", "a view", "a computed column"],
)
def test_a_damaged_deck_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        file_pages(deck({"collection.anki2": data}))


def test_a_deck_is_not_unpacked_beyond_the_limit(monkeypatch):
    monkeypatch.setattr(anki, "MAX_COLLECTION_MB", 1)
    with pytest.raises(InputError, match="deck is too large"):
        file_pages(deck({"collection.anki21b": zstd.compress(bytes(2_000_000))}))
