"""Read a class's names as teachers keep them: typed, pasted or in a register's columns."""

import re
from collections.abc import Container, Iterator
from itertools import chain, count
from typing import NamedTuple

from webapp.accounts.credentials import tidy_name
from webapp.mandarin.hanzi import CHARACTER
from webapp.messages import N_, InputError
from webapp.tabular.rows import Problem, Reading, Row
from webapp.tabular.table import Layout, Table, read_table

MAX_NAMES = 1000

HEADINGS = {
    "name": "姓名 学生姓名 學生姓名 fullname studentname name names 中文名 中文姓名 chinesename "
    "学生 學生 学员 學員 student students pupil 英文名 englishname",
    "family": "姓 姓氏 lastname surname familyname",
    "given": "名 名字 firstname givenname forename",
    "number": "学号 學號 studentid studentnumber id 座号 座號",
    "place": "序号 序號 编号 編號 no number",
    "other": "性别 性別 班级 班級 备注 備註 gender sex class email emailaddress notes",
}
_TITLE = re.compile(
    r"名[单單册冊]|^\S*[班级級组組]$|\b(?:class|roster|register|students|list|period|grade|group)\b"
    r"|^(?:chinese|mandarin) \w*\d",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^(?:\(?\d+[.、)\s]|[①-⑳•*-])\s*|(?<=\s)\d+[.、)]\s*")
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{4,}\b")
_NOT_A_NAME = re.compile(
    rf"[\d\W]+|{_STUDENT_NUMBER.pattern}|[^\s@]+@\S+|[男女MF]|(?i:male|female)"
    r"|\S*[\d一二三四五六七八九十)]班|\S+年[级級]|[合总總共][计計].*|共?\d+ ?人"
)
_CHINESE = re.compile(rf"(?:{CHARACTER.pattern}|[ ·])+")


class Name(NamedTuple):
    """A `namesake` has a number after their name, since an earlier student has the same."""

    name: str
    namesake: bool


def read_roster(text: str) -> Reading[Name]:
    """The names, in order. The same text gives the same names, so no second import adds any."""
    table = read_table(text, Layout(HEADINGS, _TITLE))
    reading: Reading[Name] = Reading(headings=table.headings)
    numbers: dict[str, str] = {}
    for at, (row, typed, number) in enumerate(_typed_names(table)):
        if at == MAX_NAMES:
            raise InputError(N_("A roster can have %(limit)s names."), limit=MAX_NAMES)
        try:
            name = _name(typed)
            if number and numbers.get(name.casefold()) == number:
                raise InputError(N_("This student is here twice."))
            unique = _told_apart(name, number, numbers)
        except InputError as error:
            reading.problems.append(Problem(row.line, typed or row.text, error))
        else:
            numbers[unique.casefold()] = number
            reading.found.append((row.line, Name(unique, unique != name)))
    return reading


def read_names(text: str) -> tuple[list[str], list[Problem]]:
    """The names that can be read, and the rows that cannot."""
    reading = read_roster(text)
    return [found.name for _, found in reading.found], reading.problems


def _student_number(table: Table, row: Row) -> str:
    """Without the decimals or separators that a spreadsheet gave it."""
    found = _STUDENT_NUMBER.findall(" ".join(row.filled))
    number = table.cell(row, "number") or (found[0] if len(found) == 1 else "")
    return re.sub(r"\.0$|[^0-9A-Za-z]", "", number)


def _told_apart(name: str, number: str, taken: Container[str]) -> str:
    marks = chain([number] if number else [], count(2))
    choices = chain([name], (f"{name} ({mark})" for mark in marks))
    return tidy_name(next(choice for choice in choices if choice.casefold() not in taken))


def _typed_names(table: Table) -> Iterator[tuple[Row, str, str]]:
    has_names = table.columns.keys() & {"name", "family", "given"}
    in_runs = len(table.rows) == 1 or any(len(_name_cells(row.filled)) > 2 for row in table.rows)
    for row in table.rows:
        if has_names:
            yield row, _from_columns(table, row), _student_number(table, row)
        else:
            for part in _side_by_side(row):
                number = _student_number(table, part)
                yield from ((part, name, number) for name in _from_line(part, in_runs=in_runs))


def _from_columns(table: Table, row: Row) -> str:
    """Beside a surname and no given name, "Name" is the given name."""
    name, family, given = (table.cell(row, column) for column in ("name", "family", "given"))
    if name and (given or family in name):
        return name
    given = given or name
    return family + given if _CHINESE.fullmatch(family + given) else f"{given} {family}".strip()


def _side_by_side(row: Row) -> list[Row]:
    """In "1, name, 21, name", each number opens another student."""
    cells = row.filled
    opens = [at for at in range(1, len(cells)) if _is_place(cells[at - 1], cells[at])]
    if opens[:1] != [1]:
        return [row]
    ends = [*(at - 1 for at in opens[1:]), None]
    return [row._replace(cells=cells[at - 1 : end]) for at, end in zip(opens, ends, strict=True)]


def _is_place(cell: str, following: str) -> bool:
    return cell.isdigit() and not _NOT_A_NAME.fullmatch(following)


def _name_cells(cells: list[str]) -> list[str]:
    return [cell for cell in cells if not _NOT_A_NAME.fullmatch(cell)]


def _from_line(row: Row, *, in_runs: bool) -> list[str]:
    """With no header to go by, a row is one student unless it is plainly a run of names."""
    cells = _name_cells(row.filled)
    parts = (part for cell in cells for part in _NUMBERING.sub("、", cell).split("、"))
    names = [name for part in parts for name in _spaced_names(part.strip(" 。")) if name]
    names = _name_cells(names)
    if 1 < len(cells) < len(row.filled):  # A register, whose other columns follow.
        return names[:1] if _CHINESE.fullmatch(cells[0]) or " " in cells[0] else [_joined(cells)]
    if len(cells) == 2:
        in_chinese = sum(bool(_CHINESE.fullmatch(cell)) for cell in cells)
        are_whole = in_chinese == 2 or (not in_chinese and all(" " in cell for cell in cells))
        if len(cells[0]) == 1 or not (in_runs or are_whole):
            return [_joined(cells)]
    return names or [""]


def _joined(cells: list[str]) -> str:
    """A name in two cells, in the order given."""
    together = "".join(cells[:2])
    return together if _CHINESE.fullmatch(together) else " ".join(cells[:2])


def _spaced_names(text: str) -> list[str]:
    """Spaces part Chinese names, except that a register pads one of two characters to three."""
    # What is in brackets tells namesakes apart, and stays.
    names = " ".join(word for word in text.split() if word[0] == "(" or _name_cells([word]))
    if _CHINESE.fullmatch(names):
        return re.findall(r"\S \S{1,2}(?!\S)|\S+", names)
    return [text]


def _name(typed: str) -> str:
    if not typed or _NOT_A_NAME.fullmatch(typed):
        raise InputError(N_("This row has no name."))
    return tidy_name(typed.replace(" ", "") if _CHINESE.fullmatch(typed) else typed)
