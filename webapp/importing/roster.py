"""Read a class's names as teachers keep them: typed, pasted or in a register's columns."""

import re
from collections.abc import Iterator

from webapp.accounts.credentials import tidy_name
from webapp.importing.rows import Problem, Reading, Row, Table, read_table
from webapp.mandarin.hanzi import CHARACTER
from webapp.messages import N_, InputError

MAX_NAMES = 1000

HEADINGS = {
    "name": "姓名 学生姓名 學生姓名 fullname studentname name names 中文名 中文姓名 chinesename "
    "学生 學生 学员 學員 student students pupil 英文名 englishname",
    "family": "姓 姓氏 lastname surname familyname",
    "given": "名 名字 firstname givenname forename",
    "number": "序号 序號 学号 學號 编号 編號 座号 座號 no number id studentid studentnumber",
    "other": "性别 性別 班级 班級 备注 備註 gender sex class email emailaddress notes",
}
_TITLE = re.compile(
    r"名[单單册冊]|[班级級]$|\b(?:class|roster|register|students|list|period|grade)\b", re.I
)
_NUMBERING = re.compile(r"^(?:\(?\d+[.、)\s]|[①-⑳•*-])\s*|(?<=\s)\d+[.、)]\s*")
_NOT_A_NAME = re.compile(r"[\d\W]+|[A-Za-z]{0,3}\d{4,}|\S+@\S+|[男女MF]|(?i:male|female)")
_CHINESE = re.compile(rf"(?:{CHARACTER.pattern}|[ ·])+")


def read_roster(text: str) -> Reading[str]:
    """The names, in order. A second student of the same name is a problem, not a repeat."""
    table = read_table(text, HEADINGS, _TITLE)
    reading: Reading[str] = Reading(headings=table.headings)
    seen = set()
    for count, (line, typed) in enumerate(_typed_names(table)):
        if count == MAX_NAMES:
            raise InputError(N_("A roster can have %(limit)s names."), limit=MAX_NAMES)
        try:
            name = _name(typed)
            if name.casefold() in seen:
                raise InputError(N_("That name is here twice. Add something to tell them apart."))
        except InputError as error:
            reading.problems.append(Problem(line, typed, error))
        else:
            seen.add(name.casefold())
            reading.found.append((line, name))
    return reading


def read_names(text: str) -> tuple[list[str], list[Problem]]:
    """The names that can be read, and the rows that cannot."""
    reading = read_roster(text)
    return [name for _, name in reading.found], reading.problems


def _typed_names(table: Table) -> Iterator[tuple[int, str]]:
    has_names = table.columns.keys() & {"name", "family", "given"}
    for row in table.rows:
        if has_names and len(table.headings[-1].filled) > 1:
            names = [_from_columns(table, row)]
        else:
            names = _from_line(row, is_alone=len(table.rows) == 1)
        yield from ((row.line, name) for name in names)


def _from_columns(table: Table, row: Row) -> str:
    family, given = table.cell(row, "family"), table.cell(row, "given")
    if _CHINESE.fullmatch(family + given):
        return table.cell(row, "name") or family + given
    return table.cell(row, "name") or f"{given} {family}".strip()


def _from_line(row: Row, *, is_alone: bool) -> list[str]:
    """With no header to go by, a row is one student unless it is plainly a run of names."""
    cells = [cell for cell in row.filled if not _NOT_A_NAME.fullmatch(cell)]
    names = [
        name.strip(" 。")
        for cell in cells
        for part in _NUMBERING.sub("、", cell).split("、")
        for name in _spaced_names(part.strip(" 。"))
    ]
    names = [name for name in names if name and not _NOT_A_NAME.fullmatch(name)]
    if len(cells) < len(row.filled) and len(cells) > 1:  # A register, whose other columns follow.
        return names[:1] if _CHINESE.fullmatch(cells[0]) or " " in cells[0] else [_joined(cells)]
    is_run = is_alone or len(cells) > 2 or all(" " in c or _CHINESE.fullmatch(c) for c in cells)
    if len(cells) == 2 and (not is_run or len(cells[0]) == 1):
        return [_joined(cells)]
    return names or [row.text]


def _joined(cells: list[str]) -> str:
    """A name in two cells, in the order given."""
    together = "".join(cells[:2])
    return together if _CHINESE.fullmatch(together) else " ".join(cells[:2])


def _spaced_names(text: str) -> list[str]:
    """Spaces part Chinese names, except that a register pads one of two characters to three."""
    if _CHINESE.fullmatch(text):
        return re.findall(r"\S \S{1,2}(?!\S)|\S+", text)
    return [text]


def _name(typed: str) -> str:
    if not typed or _NOT_A_NAME.fullmatch(typed):
        raise InputError(N_("This row has no name."))
    return tidy_name(typed.replace(" ", "") if _CHINESE.fullmatch(typed) else typed)
