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
MAX_DETAIL_LENGTH = 254  # The longest e-mail address.

HEADINGS = {
    "name": "姓名 学生姓名 學生姓名 fullname studentname name names 中文名 中文姓名 chinesename "
    "学生 學生 学员 學員 student students pupil 英文名 englishname",
    "family": "姓 姓氏 lastname surname familyname",
    "given": "名 名字 firstname givenname forename",
    "number": "学号 學號 sisuserid studentid studentnumber idnumber 座号 座號",
    "id": "id",
    "login": "sisloginid username loginid 用户名",
    "email": "emailaddress email 邮箱 电子邮箱 电子邮件 電子郵件 電郵",
    "section": "section sections 班级 班級 class period groups group groupname 小组",
    "place": "序号 序號 编号 編號 no number",
    "other": "性别 性別 备注 備註 gender sex notes",
}
_TITLE = re.compile(
    r"名[单單册冊]|^\S*[班级級组組]$|\b(?:class|roster|register|students|list|period|grade|group)\b"
    r"|^(?:chinese|mandarin) \w*\d",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"^(?:\(?\d+[.、)\s]|[①-⑳•*-])\s*|(?<=\s)\d+[.、)]\s*")
_STUDENT_NUMBER = re.compile(r"\b[A-Za-z]{0,3}\d{4,}\b")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
_SECTION = re.compile(r"\S*[\d一二三四五六七八九十)]班")
_NOT_A_NAME = re.compile(
    rf"[\d\W]+|{_STUDENT_NUMBER.pattern}|{_EMAIL.pattern}|[男女MF]|(?i:male|female)"
    rf"|{_SECTION.pattern}|\S+年[级級]|[合总總共][计計].*|共?\d+ ?人"
)
_CHINESE = re.compile(rf"(?:{CHARACTER.pattern}|[ ·])+")
_SURNAME = (
    r"欧阳|歐陽|司[马馬徒空]|上官|[诸諸]葛|[东東]方|皇甫|"
    r"尉[迟遲]|公[孙孫]|慕容|夏侯|令狐|宇文|端木|南[宫宮]|\S"
)
_PARTICLE = re.compile(r"(?i:v[ao]n|d[aeiu]|del|dos|l[ae]|[ae]l|st\.?|ma?c|te[nr]|bin) ")
# What Canvas's gradebook has among its students.
_NOT_STUDENTS = frozenset(["points possible", "total", "student, test", "test student"])


class RosterEntry(NamedTuple):
    """A `namesake` has a number after their name, since an earlier student has the same.

    `student_id` is the school's number. `canvas_id` is Canvas's own, and `login_id` the name by
    which they sign in to Canvas or Moodle.
    """

    name: str
    namesake: bool = False
    student_id: str = ""
    email: str = ""
    section: str = ""
    canvas_id: str = ""
    login_id: str = ""


def read_roster(text: str) -> Reading[RosterEntry]:
    """The names, in order. The same text gives the same names, so no second import adds any."""
    table = _students_only(read_table(text, Layout(HEADINGS, _TITLE)))
    reading: Reading[RosterEntry] = Reading(headings=table.headings)
    numbers: dict[str, str] = {}
    for at, (row, typed) in enumerate(_typed_names(table)):
        if at == MAX_NAMES:
            raise InputError(N_("A roster can have %(limit)s names."), limit=MAX_NAMES)
        try:
            entry = _entry(table, row, _name(typed))
            name, number = entry.name, entry.student_id or entry.canvas_id or entry.email
            if number and numbers.get(name.casefold()) == number:
                raise InputError(N_("This student is here twice."))
            unique = _told_apart(name, numbers)
        except InputError as error:
            reading.problems.append(Problem(row.line, typed or row.text, error))
        else:
            numbers[unique.casefold()] = number
            reading.found.append((row.line, entry._replace(name=unique, namesake=unique != name)))
    return reading


def _is_from_canvas(table: Table) -> bool:
    """Its gradebook always has these columns."""
    return any({"Student", "ID", "Section"} <= {*row.cells} for row in table.headings)


def _students_only(table: Table) -> Table:
    """Canvas gives each assignment's points and posting policy a row."""

    def is_student(row: Row) -> bool:
        if not _is_from_canvas(table):
            return row.filled[0].casefold() not in ("points possible", "total")
        name = table.cell(row, "name").casefold()
        return name not in _NOT_STUDENTS and bool(table.cell(row, "id") or name)

    headings = [*table.headings, *(row for row in table.rows if not is_student(row))]
    return table._replace(headings=headings, rows=list(filter(is_student, table.rows)))


def _entry(table: Table, row: Row, name: str) -> RosterEntry:
    """With no header, a detail is known by its shape, if the row has only one of that shape."""

    def detail(column: str, shape: re.Pattern[str]) -> str:
        found = [word for word in " ".join(row.filled).split() if shape.fullmatch(word.strip("<>"))]
        is_plain = len(found) == 1 and (shape is _EMAIL or not table.columns)
        return table.cell(row, column) or (found[0].strip("<>") if is_plain else "")

    id_ = _whole_number(table.cell(row, "id"))
    canvas_id = id_ if _is_from_canvas(table) else ""
    entry = RosterEntry(
        name,
        student_id=_whole_number(detail("number", _STUDENT_NUMBER)) or ("" if canvas_id else id_),
        email=detail("email", _EMAIL),
        section=detail("section", _SECTION),
        canvas_id=canvas_id,
        login_id=table.cell(row, "login"),
    )
    if max(map(len, entry[2:])) > MAX_DETAIL_LENGTH:
        raise InputError(N_("Write at most %(limit)s characters."), limit=MAX_DETAIL_LENGTH)
    return entry


def _whole_number(number: str) -> str:
    """Without the decimals or separators that a spreadsheet gave it."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number):
        raise InputError(
            N_("A spreadsheet has cut the id %(id)s short. Format its column as text."), id=number
        )
    number = re.sub(r"(?<=\d)[.,]00?$", "", number)
    is_grouped = re.fullmatch(r"\d{1,3}(?:[,.' ]\d{3})+", number)
    return re.sub(r"\D", "", number) if is_grouped else number


def _told_apart(name: str, taken: Container[str]) -> str:
    """By a count and never by an id, since students see the name."""
    choices = chain([name], (f"{name} ({number})" for number in count(2)))
    return tidy_name(next(choice for choice in choices if choice.casefold() not in taken))


def _typed_names(table: Table) -> Iterator[tuple[Row, str]]:
    has_names = table.columns.keys() & {"name", "family", "given"}
    in_runs = len(table.rows) == 1 or any(len(_name_cells(row.filled)) > 2 for row in table.rows)
    lone = sum(" " not in row.text and len(row.filled) == 1 for row in table.rows)
    is_one_a_line = lone * 2 >= len(table.rows)
    for row in table.rows:
        if has_names:
            yield row, _from_columns(table, row)
        elif name := _surname_first(row, in_runs=in_runs):
            yield row, name
        elif is_one_a_line and _CHINESE.fullmatch(row.text) and len(row.text.split()) == 2:
            yield row, row.text
        else:
            for part in _side_by_side(row):
                yield from ((part, name) for name in _from_line(part, in_runs=in_runs))


def _surname_first(row: Row, *, in_runs: bool) -> str:
    """The name on a line like "Van Dyke, Mary Jane", unless its two parts may be two students."""
    cells = [_NUMBERING.sub("", cell) for cell in _name_cells(row.filled)]
    name = ", ".join(cells)
    if len(cells) != 2 or name not in row.text or CHARACTER.search(name):
        return ""
    may_be_two = in_runs and all(" " in cell for cell in cells) and not _PARTICLE.match(name)
    return "" if may_be_two else name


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
        return re.findall(rf"(?:{_SURNAME}) \S{{1,2}}(?!\S)|\S+", names)
    return [text]


def _name(typed: str) -> str:
    if not typed or _NOT_A_NAME.fullmatch(typed):
        raise InputError(N_("This row has no name."))
    return tidy_name(typed.replace(" ", "") if _CHINESE.fullmatch(typed) else typed)
