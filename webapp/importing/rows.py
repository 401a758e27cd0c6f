"""Text as rows of cells, and the heading above them."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from webapp.messages import N_, InputError

MAX_CHARACTERS = 500_000
MAX_LINES = 20_000
MAX_COLUMNS = 30
MAX_ROWS_ABOVE_HEADER = 6
MAX_LINES_IN_CELL = 10

_ORDINARY_WIDTH = {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)}
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?')
_HEADING_NOISE = re.compile(r"[\W_]")
_BRACKETED = re.compile(r"\(.*?\)")
# A spreadsheet's way, and our export's, to keep text from being run as a formula.
_TEXT_MARK = re.compile(r"^'(?=[-+=@])")

T = TypeVar("T")


class Row(NamedTuple):
    """A line that is not empty. `text` is all of it, and `cells` keep their columns."""

    line: int
    text: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell for cell in self.cells if cell]


class Problem(NamedTuple):
    """Something that could not be read, and why."""

    line: int
    text: str
    error: InputError


@dataclass
class Reading(Generic[T]):
    """What became of a text: what was found on each line, and all that was left out."""

    found: list[tuple[int, T]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    headings: list[Row] = field(default_factory=list)


class Table(NamedTuple):
    """`columns` says where each known heading is, and is empty if there is no header."""

    headings: list[Row]
    columns: dict[str, int]
    rows: list[Row]

    def cell(self, row: Row, name: str) -> str:
        """What the row has under this heading."""
        at = self.columns.get(name)
        return row.cells[at] if at is not None and at < len(row.cells) else ""


def check_size(text: str) -> None:
    """Refuse what is too long to be worth reading."""
    if len(text) > MAX_CHARACTERS or len(text.splitlines()) > MAX_LINES:
        raise InputError(
            N_("That is over %(lines)s lines or %(characters)s characters. Divide it into parts."),
            lines=MAX_LINES,
            characters=MAX_CHARACTERS,
        )


def plain(text: str) -> str:
    """Full-width forms and odd spaces as ordinary ones, and nothing for what cannot be seen."""
    text = text.translate(_ORDINARY_WIDTH)
    return text if text.isprintable() else "".join(map(_visible, text))


def read_table(text: str, headings: Mapping[str, str], title: re.Pattern[str]) -> Table:
    """Divide text into its heading and the rows below.

    `headings` holds, for each column's name, the words that may head it, the surest first.
    Leading rows of one cell in which `title` finds something are part of the heading too.
    """
    check_size(text)
    rows = list(_rows([plain(line) for line in text.splitlines()]))
    titles = next(
        (i for i, row in enumerate(rows) if len(row.filled) > 1 or not title.search(row.text)),
        len(rows),
    )
    for i, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1]):
        columns = _columns(row.cells, headings)
        spaced = _columns(row.text.split(), headings) if len(row.filled) == 1 else {}
        is_all_headings = len(columns) == len(row.filled)
        if len(columns) > 1 or (columns and is_all_headings and i <= titles):
            # A header repeats on each page of a printed list.
            below = [each for each in rows[i + 1 :] if each.filled != row.filled]
            return Table(rows[: i + 1], columns, below)
        if len(spaced) > 1 and i <= titles + 1:
            return Table(rows[: i + 1], {}, rows[i + 1 :])
    titles = min(titles, MAX_ROWS_ABOVE_HEADER, max(len(rows) - 1, 0))
    return Table(rows[:titles], {}, rows[titles:])


def _visible(character: str) -> str:
    if character.isspace():
        return "\t" if character == "\t" else " "
    return "" if unicodedata.category(character) in ("Cc", "Cf", "Cs") else character


def _rows(lines: list[str]) -> Iterator[Row]:
    hint = _DELIMITER_HINT.fullmatch(lines[0].strip(" ")) if lines else None
    delimiter = hint[1] if hint and hint[1] in "\t;,|" else _delimiter(lines)
    at = 1 if hint else 0
    while at < len(lines):
        cells, count = _cells(lines[at : at + MAX_LINES_IN_CELL], delimiter)
        cells = [_TEXT_MARK.sub("", " ".join(cell.split())) for cell in cells]
        if any(map(str.isalnum, "".join(cells))):
            shown = delimiter.join(cells).strip(delimiter)
            yield Row(at + 1, shown, cells)
        at += count


def _delimiter(lines: list[str]) -> str:
    """A tab if any stands between cells, or else the mark that most lines have."""
    if any("\t" in line.strip() for line in lines):
        return "\t"
    unquoted = [re.sub('"[^"]*"', "", line) for line in lines]
    return max(";,|", key=lambda mark: sum(mark in line for line in unquoted))


def _cells(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """The first row's cells, and how many lines it takes. A stray quote swallows no other row."""
    if '"' in lines[0]:
        ended = (f"{line.rstrip(' ')}\n" for line in lines)
        reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return lines[0].replace('"', "").split(delimiter), 1
    return lines[0].split(delimiter), 1


def _columns(cells: list[str], headings: Mapping[str, str]) -> dict[str, int]:
    """A heading may have a note in brackets, or be in two languages: "拼音 Pinyin"."""
    forms = [
        {
            _HEADING_NOISE.sub("", form)
            for form in (cell, _BRACKETED.sub("", cell), *_in_each_language(cell))
        }
        for cell in map(str.casefold, cells[:MAX_COLUMNS])
    ]
    columns: dict[str, int] = {}
    for name, words in headings.items():
        places = (at for word in words.split() for at, form in enumerate(forms) if word in form)
        if (at := next((at for at in places if at not in columns.values()), None)) is not None:
            columns[name] = at
    return columns


def _in_each_language(cell: str) -> list[str]:
    """Only where the other language is plain English: "汉字 hànzì" is a word to learn."""
    both = re.fullmatch(r"([一-鿿]+)[ /(]*([a-z ]+)\)?|([a-z ]+)[ /(]*([一-鿿]+)\)?", cell)
    return [part for part in both.groups() if part] if both else []
