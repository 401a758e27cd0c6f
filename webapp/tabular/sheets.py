"""Tables as xlsx, and as CSV that Excel opens rightly. Text never becomes a formula in either."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import BytesIO, StringIO
from tempfile import TemporaryDirectory
from typing import NamedTuple

Cell = str | float | None

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_UNSAFE_IN_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]')


class Sheet(NamedTuple):
    """`columns` pairs each heading with its width in characters."""

    name: str
    columns: Sequence[tuple[str, int]]
    rows: Iterable[Sequence[Cell]]


def file_name(title: str, extension: str) -> str:
    """A name that every system can save."""
    return f"{_UNSAFE_IN_NAME.sub('-', title).strip('. ') or 'Tonetrace'}.{extension}"


def to_csv(sheet: Sheet) -> bytes:
    """Without its byte order mark, Excel would read it in the computer's old code page."""
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(_as_text(heading) for heading, _ in sheet.columns)
    writer.writerows(map(_as_text, row) for row in sheet.rows)
    return text.getvalue().encode("utf-8-sig")


def to_xlsx(sheets: Sequence[Sheet]) -> bytes:
    """Rows wait in a private temporary folder, so memory does not grow with the class."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with (
        TemporaryDirectory() as folder,
        Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        bold = book.add_format({"bold": True})
        for name, columns, rows in sheets:
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for x, (heading, width) in enumerate(columns):
                sheet.set_column(x, x, width)
                sheet.write_string(0, x, heading, bold)
            for y, row in enumerate(rows, 1):
                for x, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(y, x, cell)
                    elif cell:
                        sheet.write_string(y, x, _not_markup(cell))
    return file.getvalue()


def _not_markup(text: str) -> str:
    """XlsxWriter copies a string between these tags into the file as XML."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _as_text(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
