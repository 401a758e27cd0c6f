"""Read a table of recordings, as people save one: a list to score, or a corpus's manifest."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from webapp.messages import N_, InputError
from webapp.tabular.rows import split_cells

MAX_LIST_MB = 100

_HEADER_WITHIN_LINES = 20


class NamedRow(NamedTuple):
    """`cells` has every column that was asked for; `stray`, any beyond the header's last."""

    number: int
    cells: dict[str, str]
    stray: str


def read_rows(path: Path, required: Sequence[str], optional: Sequence[str]) -> Iterator[NamedRow]:
    """The rows of a list separated by tabs, commas or semicolons, less titles and empty rows."""
    columns = [*required, *optional]
    lines = re.split(r"\r\n?|\n", _text(path))
    start, delimiter, header = _header(lines, required, columns)
    for at, row in split_cells(lines, delimiter, start=start + 1):
        cells = [cell.strip() for cell in row]
        if any(cells) and [cell.lower() for cell in cells] != header:
            named = dict(zip(header, cells, strict=False))
            stray = " ".join(cells[len(header) :]).strip()
            yield NamedRow(at + 1, {name: named.get(name, "") for name in columns}, stray)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_LIST_MB * 2**20 + 1)
    if len(data) > MAX_LIST_MB * 2**20:
        raise InputError(N_("The list is larger than %(limit)s MB. Split it."), limit=MAX_LIST_MB)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(
            N_("Line %(line)s of the list is not UTF-8. Save it as “CSV UTF-8” or “Unicode Text”."),
            line=data.count(b"\n", 0, error.start) + 1,
        ) from error


def _header(
    lines: list[str], required: Sequence[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's line, its delimiter and its column names."""
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for delimiter in "\t,;":
            [(_, cells)] = split_cells([line], delimiter, start=0)
            names = [name.strip().lower() for name in cells]
            if set(required) <= set(names):
                if repeated := [name for name in columns if names.count(name) > 1]:
                    raise InputError(N_("The list has two “%(name)s” columns."), name=repeated[0])
                return number, delimiter, names
    raise InputError(
        N_("The list needs a header with the columns %(names)s, separated by tabs."),
        names=", ".join(f"“{name}”" for name in required),
    )
