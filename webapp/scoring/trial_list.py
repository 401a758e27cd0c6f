"""Read the list of recordings that `tonetrace score --list` takes."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

from webapp.mandarin.target import Target, parse_target
from webapp.messages import N_, InputError

MAX_LIST_MB = 100

_COLUMNS = ("path", "pinyin", "hanzi", "citation", "speaker")
_HEADER_WITHIN_LINES = 20


@dataclass(frozen=True, order=True)
class Trial:
    """A recording and what it should say, as written. `path` is relative to `folder`.

    `stray` holds any cells of the row that lay beyond the header's last column.
    """

    path: str
    pinyin: str
    hanzi: str = ""
    citation: str = ""
    speaker: str = ""
    folder: Path = Path()
    stray: str = ""

    def file(self) -> Path:
        """The recording. A list written on Windows works elsewhere too."""
        if not self.path:
            raise InputError(N_("The row has no path."))
        return self.folder / self.path.replace("\\", "/")

    def target(self) -> Target:
        """What the recording should say."""
        if self.stray:
            raise InputError(
                N_("The row has more cells than the header: “%(cells)s”."), cells=self.stray
            )
        return parse_target(self.pinyin or self.hanzi, hanzi=self.hanzi, citation=self.citation)


def read_trials(path: Path) -> list[Trial]:
    """The rows of a list separated by tabs, commas or semicolons, less titles and empty rows."""
    lines = io.StringIO(_text(path), newline=None).readlines()
    start, delimiter, header = _header(lines)
    trials = []
    for row in _rows(lines[start + 1 :], delimiter):
        cells = [cell.strip() for cell in row]
        if any(cells) and [cell.lower() for cell in cells] != header:
            named = {n: cell for n, cell in zip(header, cells, strict=False) if n in _COLUMNS}
            stray = " ".join(cells[len(header) :]).strip()
            fields = dict.fromkeys(_COLUMNS, "") | named
            trials.append(Trial(**fields, folder=path.parent, stray=stray))
    return trials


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


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line, its delimiter and its column names."""
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for delimiter in "\t,;":
            names = [name.strip().strip('"').strip().lower() for name in line.split(delimiter)]
            if {"path", "pinyin"} <= set(names):
                names = [name.strip().lower() for name in _rows([line], delimiter)[0]]
                if repeated := [name for name in _COLUMNS if names.count(name) > 1]:
                    raise InputError(N_("The list has two “%(name)s” columns."), name=repeated[0])
                return number, delimiter, names
    raise InputError(
        N_("The list needs a header with the columns “path” and “pinyin”, separated by tabs.")
    )


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        # Quotation marks that do not pair up were not written by a spreadsheet: they are text.
        return [line.split(delimiter) for line in lines]
