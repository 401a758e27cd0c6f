"""Telling titles and a header from the rows below them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from webapp.tabular.rows import MAX_COLUMNS, Row, read_rows

MAX_ROWS_ABOVE_HEADER = 6

_HEADING_NOISE = re.compile(r"[\W_]")
_BRACKETED = re.compile(r"\(.*?\)")
_LATIN = re.compile("[A-Za-z]")


class Layout(NamedTuple):
    """`headings` holds, for each column's name, the words that may head it, the surest first.

    `title` finds something in a title. If `wary`, a heading may be an item too, as 拼音 is a word.
    """

    headings: Mapping[str, str]
    title: re.Pattern[str]
    wary: bool = False


class Table(NamedTuple):
    """`columns` says where each known heading is, and is empty unless a header has several."""

    headings: list[Row]
    rows: list[Row]
    columns: dict[str, int]
    width: int = 0

    def cell(self, row: Row, name: str) -> str:
        """What the row has under this heading."""
        at = self.columns.get(name)
        return row.cells[at] if at is not None and at < len(row.cells) else ""


def read_table(text: str, layout: Layout) -> Table:
    """Divide text into its headings and its rows."""
    rows = read_rows(text)
    titles = _count_titles(rows, layout)
    for at, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1]):
        # A header repeats on each page of a printed list.
        cells = row.filled
        below = [each for each in rows[at + 1 :] if each.filled != cells]
        if _is_header(row, below, layout, is_first=at <= titles):
            return _in_columns(_sectioned(rows[: at + 1], below, layout), row, layout)
    return _sectioned(rows[:titles], rows[titles:], layout)


def _is_title(row: Row, layout: Layout) -> bool:
    return len(row.filled) == 1 and bool(row.text.endswith(":") or layout.title.search(row.text))


def _count_titles(rows: list[Row], layout: Layout) -> int:
    candidates = rows[:-1][:MAX_ROWS_ABOVE_HEADER]
    for count, row in enumerate(candidates):
        if not (_is_title(row, layout) or _stands_above(row, rows[count + 1 :])):
            return count
    return len(candidates)


def _stands_above(row: Row, below: list[Row]) -> bool:
    """A lone cell that an empty line parts from a close-set table is a title, whatever it says."""
    return (
        len(row.filled) == 1
        and "、" not in row.text
        and below[0].line > row.line + 1
        and len(below) > 1
        and below[1].line == below[0].line + 1
        and all(len(each.filled) > 1 and _LATIN.search(each.text) for each in below)
    )


def _is_header(row: Row, below: list[Row], layout: Layout, *, is_first: bool) -> bool:
    cells = row.filled
    columns = _columns(cells, layout)
    if len(cells) == 1 and columns:
        starts_a_run = below and len(below[0].filled) == 1 and _columns(below[0].filled, layout)
        return is_first and not (layout.wary and (starts_a_run or not below))
    if len(cells) == 1:
        columns = _columns(re.split("[ 、]+", row.text), layout)
    is_plain = len(columns) == len(cells) and bool(below)
    has_letters = any(_LATIN.search(each.text) for each in [row, *below])
    return len(columns) > 1 and (is_plain or has_letters or not layout.wary)


def _sectioned(headings: list[Row], rows: list[Row], layout: Layout) -> Table:
    """Under one heading, later titles open further sections. With none, 第二课 is a word."""
    titles = {row.line: row for row in rows if headings and _is_title(row, layout)}
    return Table([*headings, *titles.values()], [r for r in rows if r.line not in titles], {})


def _in_columns(table: Table, header: Row, layout: Layout) -> Table:
    """A header that starts again, to fill a page, heads blocks that are read one after another."""
    if len(header.filled) == 1:
        return table
    starts = [at for at, cell in enumerate(header.cells[:MAX_COLUMNS]) if cell == header.filled[0]]
    blocks = [slice(*ends) for ends in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]
    parts = (
        Row(row.line, row.text, [""] * (starts[0] if block.start else 0) + row.cells[block])
        for block in blocks
        for row in table.rows
    )
    cells = header.cells[blocks[0]]
    return Table(
        table.headings, [p for p in parts if p.filled], _columns(cells, layout), len(cells)
    )


def _columns(cells: list[str], layout: Layout) -> dict[str, int]:
    """Beside a heading that is known, one that ends in a known word counts too: 课文生词."""
    cells = [cell.casefold() for cell in cells[:MAX_COLUMNS]]
    columns: dict[str, int] = {}
    for forms_of in (_spellings, _endings):
        forms = [forms_of(cell) for cell in cells]
        for name, words in layout.headings.items():
            places = (at for word in words.split() for at, form in enumerate(forms) if word in form)
            if (at := next((at for at in places if at not in columns.values()), None)) is not None:
                columns.setdefault(name, at)
        if not columns:
            break
    return columns


def _spellings(cell: str) -> set[str]:
    """A heading may have a note in brackets, or be in two languages: "拼音 Pinyin".

    The other must be plain English: "汉字 hànzì" is a word to learn.
    """
    both = re.fullmatch(r"([一-鿿]+)[ /(]*([a-z ]+)\)?|([a-z ]+)[ /(]*([一-鿿]+)\)?", cell[:60])
    forms = (cell, _BRACKETED.sub("", cell[:60]), *filter(None, both.groups() if both else ()))
    return {_HEADING_NOISE.sub("", form) for form in forms}


def _endings(cell: str) -> set[str]:
    if re.fullmatch("[一-鿿]{3,6}", cell):
        return {cell[-2:]}
    return set(cell.split()[1:]) if re.fullmatch("[a-z]+ [a-z]+", cell) else set()
