"""A text, CSV or xlsx file as text, whose lines are numbered as the file's rows are."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from itertools import islice
from typing import BinaryIO
from zipfile import ZipFile

from webapp.importing.rows import MAX_COLUMNS, MAX_LINES, check_size
from webapp.messages import N_, InputError

MAX_FILE_MB = 5
MAX_UNPACKED_MB = 12
ENCODINGS = ["utf_8", "gb18030", "cp950", "cp1252", "utf_16"]

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TOO_LARGE = N_("That file is too large. Copy the rows that you need into a new one.")
UNREADABLE = N_(
    "That file is damaged, protected or of another kind. Save it as xlsx, CSV or text, "
    "or paste its contents."
)


def file_text(file: BinaryIO) -> str:
    """What the file says. A sheet's cells are parted by tabs."""
    data = file.read(MAX_FILE_MB * 1_000_000 + 1)
    if len(data) > MAX_FILE_MB * 1_000_000:
        raise InputError(TOO_LARGE)
    if data.startswith((OLD_OFFICE, b"%PDF", b"{\\rtf")):
        raise InputError(UNREADABLE)
    text = _workbook_text(data) if data.startswith(ZIP) else _decoded(data)
    if not text.strip():
        raise InputError(N_("The file is empty."))
    check_size(text)
    return text


def _decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Pinyin beside characters looks garbled by the library's usual measure.
    text = from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if text is None or "\0" in str(text):
        raise InputError(UNREADABLE)
    return str(text)


def _workbook_text(data: bytes) -> str:
    try:
        with ZipFile(BytesIO(data)) as archive:
            # No member is ever unpacked beyond the size that it declares.
            parts = [part for part in archive.infolist() if "/media/" not in part.filename]
            if sum(part.file_size for part in parts) > MAX_UNPACKED_MB * 1_000_000:
                raise InputError(TOO_LARGE)
        return _first_filled_sheet(data)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers meet.
        raise InputError(UNREADABLE) from error


def _first_filled_sheet(data: bytes) -> str:
    """The sheet that was in front when the workbook was saved, unless that is empty."""
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sorted(sheets, key=lambda sheet: sheet is not book.active):
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True)
            if text := "\n".join(_lines(islice(rows, 2 * MAX_LINES))).rstrip():
                return text
    return ""


def _lines(rows: Iterator[tuple[object, ...]]) -> Iterator[str]:
    """Stops once they are too long to take: one shared string can fill every cell."""
    length = 0
    for row in rows:
        line = "\t".join(map(_cell, row)).rstrip("\t")
        yield line
        if (length := length + len(line)) > MAX_FILE_MB * 1_000_000:
            raise InputError(TOO_LARGE)


def _cell(value: object) -> str:
    text = "" if value is None else " ".join(str(value).split())
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') else text
