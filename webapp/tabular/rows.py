"""Text as rows of cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from webapp.messages import N_, InputError

MAX_CHARACTERS = 500_000
MAX_LINES = 20_000
MAX_COLUMNS = 30
MAX_LINES_IN_CELL = 10

_WIDER = ord("！") - ord("!")
_ORDINARY_WIDTH = {code: code - _WIDER for code in range(ord("！"), ord("～") + 1)}
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?')
# A spreadsheet's way, and our export's, to keep text from being run as a formula.
_TEXT_MARK = re.compile(r"^'(?=[-+=@])")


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
class Reading[T]:
    """What became of a text: what was found on each line, and all that was left out."""

    found: list[tuple[int, T]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    headings: list[Row] = field(default_factory=list)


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


def read_rows(text: str) -> list[Row]:
    """The lines that say something, divided at the delimiter that the text uses."""
    check_size(text)
    return list(_rows(text.splitlines()))


def split_cells(lines: list[str], delimiter: str, *, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells as written, with the index of its first line, from `start` on."""
    while start < len(lines):
        cells, count = _cells(lines[start : start + MAX_LINES_IN_CELL], delimiter)
        yield start, cells
        start += count


def _visible(character: str) -> str:
    if character.isspace():
        return "\t" if character == "\t" else " "
    return "" if unicodedata.category(character) in ("Cc", "Cf", "Cs") else character


def _rows(typed: list[str]) -> Iterator[Row]:
    lines = [plain(line) for line in typed]
    hint = _DELIMITER_HINT.fullmatch(lines[0].strip(" ")) if lines else None
    delimiter = hint[1] if hint and hint[1] in "\t;,|" else _delimiter(lines)
    wide = chr(ord(delimiter) + _WIDER)
    if all(delimiter in line for line in typed if wide in line):
        # A program wrote this, and its cells may hold Chinese commas.
        lines = [wide.join(map(plain, line.split(wide))) for line in typed]
    for at, cells in split_cells(lines, delimiter, start=1 if hint else 0):
        cells = [_TEXT_MARK.sub("", " ".join(plain(cell).split())) for cell in cells]
        if any(map(str.isalnum, "".join(cells))):
            whole = delimiter.join(cells) if '"' in lines[at] else plain(lines[at])
            yield Row(at + 1, whole.strip(f" \t{delimiter}"), cells)


def _delimiter(lines: list[str]) -> str:
    """The mark that most lines have between cells. A tab wins a tie."""
    unquoted = [re.sub('"[^"]*"', "", line).strip() for line in lines]
    return max("\t;,|", key=lambda mark: sum(mark in line for line in unquoted))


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
