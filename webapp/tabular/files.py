"""A text, CSV, xlsx or Anki file as text, whose lines are numbered as the file's rows are."""

import warnings
from collections.abc import Iterable
from contextlib import closing
from io import BytesIO
from itertools import islice
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile

from webapp.messages import N_, InputError
from webapp.tabular import anki
from webapp.tabular.rows import MAX_COLUMNS, MAX_LINES, check_size

MAX_FILE_MB = 5
MAX_DECK_MB = 25  # Most of a deck is sounds and pictures, which are never unpacked.
MAX_UNPACKED_MB = 12
MAX_ROWS = 2 * MAX_LINES
ROW_COST = 25  # In characters, so that empty rows count towards the limit too.
MAX_FIELD_LENGTH = 400  # Decks hold whole dictionary entries, of which a list keeps the start.
PAGE_NAME_LENGTH = 30
ENCODINGS = ["utf_8", "gb18030", "cp950", "cp1252", "utf_16"]

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TOO_LARGE = N_("That file is too large. Copy the rows that you need into a new one.")
UNREADABLE = N_(
    "That file is damaged, protected or of another kind. Save it as xlsx, CSV or text, "
    "or paste its contents."
)


class Page(NamedTuple):
    """A text file, which has no name, a workbook's sheet or a deck's notes of one type."""

    name: str
    text: str


def file_pages(file: BinaryIO) -> list[Page]:
    """What the file says. Of a workbook's sheets, the one that was in front comes first."""
    data = file.read(MAX_DECK_MB * 1_000_000 + 1)
    if len(data) > (MAX_DECK_MB if data.startswith(ZIP) else MAX_FILE_MB) * 1_000_000:
        raise InputError(TOO_LARGE)
    if data.startswith((OLD_OFFICE, b"%PDF", b"{\\rtf")):
        raise InputError(UNREADABLE)
    pages = _unzipped(data) if data.startswith(ZIP) else [Page("", _decoded(data))]
    pages = [page for page in pages if page.text.strip()]
    if not pages:
        raise InputError(N_("The file is empty."))
    check_size(pages[0].text)
    return pages


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Pinyin beside characters looks garbled by the library's usual measure.
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(UNREADABLE)
    return str(text)


def _unzipped(data: bytes) -> list[Page]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            if anki.is_deck(archive):
                return list(map(_page_of_notes, anki.notes_by_type(archive)))
            # No member is ever unpacked beyond the size that it declares.
            parts = [part for part in archive.infolist() if "/media/" not in part.filename]
            unpacked = sum(part.file_size for part in parts)
            if len(data) > MAX_FILE_MB * 1_000_000 or unpacked > MAX_UNPACKED_MB * 1_000_000:
                raise InputError(TOO_LARGE)
        return _visible_sheets(data)
    except InputError:
        raise
    except Exception as error:  # Each reader passes on whatever its parsers meet.
        raise InputError(UNREADABLE) from error


def _visible_sheets(data: bytes) -> list[Page]:
    """Stops once they are too long to take: one shared string can fill every cell."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
    pages, length = [], 0
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sorted(sheets, key=lambda sheet: sheet is not book.active):
            sheet.reset_dimensions()  # Some programs state them wrongly.
            lines = []
            for row in islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS):
                lines.append(_line(row))
                if (length := length + len(lines[-1]) + ROW_COST) > MAX_FILE_MB * 1_000_000:
                    raise InputError(TOO_LARGE)
            pages.append(Page(sheet.title, "\n".join(lines).rstrip()))
    return pages


def _page_of_notes(notes: list[list[str]]) -> Page:
    """It is named after its first note."""
    lines = [_line(field[:MAX_FIELD_LENGTH] for field in note) for note in notes]
    return Page(" ".join(lines[0].split())[:PAGE_NAME_LENGTH], "\n".join(lines))


def _line(row: Iterable[object]) -> str:
    return "\t".join(map(_cell, row)).rstrip("\t")


def _cell(value: object) -> str:
    text = "" if value is None else " ".join(str(value).split())
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') else text
