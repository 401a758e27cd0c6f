"""Tell what each column of a table holds from its header and from cells all the way down it."""

import re
from collections.abc import Callable, Collection, Sequence
from statistics import fmean

from webapp.drills.word_import.entries import HALF, pinyin_likeness
from webapp.drills.word_import.notation import (
    CHINESE_CLASS,
    HANZI,
    written_forms,
)
from webapp.mandarin.hanzi import simplified
from webapp.messages import N_
from webapp.tabular.rows import MAX_COLUMNS, Row
from webapp.tabular.table import Table

IGNORED = "ignored"
ROLES = {
    "hanzi": N_("Characters"),
    "pinyin": N_("Pinyin"),
    "meaning": N_("Meaning"),
    "speaker": N_("Speaker"),
    "exact": N_("Exact"),
    IGNORED: N_("Leave out"),
}
ROWS_JUDGED = 40  # Each costs a look in the dictionary for every column.
SPEAKER_LABELS = frozenset("ABCD甲乙丙丁")

_CLASS = (
    rf"{CHINESE_CLASS}|(?:n|v|vo|vi|vt|vs|a|adj|adv|m|mw|num|pron|pr|prep|conj|part|aux|int|interj"
    r"|noun|verb|adjective|adverb|pronoun|preposition|conjunction)\.?"
)
_WORD_CLASS = re.compile(rf"[(\[]?(?:{_CLASS})(?:[ ,/、]+(?:{_CLASS}))*[)\]]?", re.IGNORECASE)
_CODE = re.compile(r"[\W\d_]+|(?=\S*\d|\S*[a-z][A-Z]|\S*::|https?:)\S+")  # Numbers, ids and tags.
# A meaning may have characters further on: "dog (只)".
_OPENS_IN_CHINESE = re.compile(rf"[\W\d]*(?:[A-Z][A-Za-z]*,?)?{HANZI}")
_SHORT_WORD = re.compile(rf"(?:{HANZI}){{1,4}}")


def is_prose(cell: str) -> bool:
    """Whether it could be a meaning: not a number, an id or a word class."""
    return not (_CODE.fullmatch(cell) or _WORD_CLASS.fullmatch(cell))


class Sample:
    """Rows from all over a table."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.width = min(max((len(row.cells) for row in rows), default=0), MAX_COLUMNS)
        self.rows = rows[:: len(rows) // ROWS_JUDGED + 1]
        self.has_tabs = any("\t" in row.text for row in self.rows)

    def cells(self, at: int) -> list[str]:
        """A column's cells that hold something."""
        return [cell for _, cell in self.pairs(None, at)]

    def pairs(self, other: int | None, at: int) -> list[tuple[str, str]]:
        """Those cells, each after the one that its row has in another column."""
        return [(_cell(row, other), _cell(row, at)) for row in self.rows if _cell(row, at)]

    def share(self, at: int, test: Callable[[str], object]) -> float:
        """How many of a column's cells pass a test, from 0 to 1."""
        return fmean([bool(test(cell)) for cell in self.cells(at)] or [0])

    def likeness(self, hanzi: int | None, at: int) -> float:
        """How like the pinyin of a column of characters another column is."""
        return fmean([pinyin_likeness(*pair) for pair in self.pairs(hanzi, at)] or [0])


def guess_roles(table: Table, sample: Sample, ignored: Collection[int]) -> list[str]:
    """One of `ROLES` for each column. Words side by side give several columns of characters."""
    roles = {at: name if name in ROLES else IGNORED for name, at in table.columns.items()}
    roles |= dict.fromkeys(ignored, IGNORED)
    free = [at for at in range(sample.width) if at not in roles and sample.cells(at)]
    chinese = [at for at in free if sample.share(at, _OPENS_IN_CHINESE.match) > HALF]
    hanzi = table.columns.get("hanzi", _first_words(sample, chinese))
    if hanzi is not None:
        roles[hanzi] = "hanzi"
        roles |= {at: "speaker" for at in free if at < hanzi and _are_speakers(sample.cells(at))}
        roles |= {at: IGNORED for at in chinese if at not in roles and _repeats(sample, hanzi, at)}
    likeness = {at: sample.likeness(hanzi, at) for at in free if at not in roles}
    pinyin = sorted((at for at in likeness if likeness[at] >= HALF), key=lambda at: -likeness[at])
    if not table.columns:
        others = [at for at in chinese if at not in roles]
        more = _more_words(sample, others, free, has_pinyin=bool(pinyin))
        roles |= dict.fromkeys(more, "hanzi")
        pinyin += [at + 1 for at in more if pinyin]
    has_many = [*roles.values()].count("hanzi") > 1 or (hanzi is None and not table.columns)
    for at in pinyin:
        roles[at] = "pinyin" if has_many or "pinyin" not in roles.values() else IGNORED
    # Under a header, Chinese that it does not call a meaning is an example or a note.
    prose = [at for at in free if at not in roles and not (table.columns and at in chinese)]
    prose = sorted((at for at in prose if _has_meanings(sample, at)), key=lambda at: at in chinese)
    meaning = table.columns.get("meaning", next(iter(prose), None))
    if meaning is not None:
        roles |= dict.fromkeys(prose if has_many else [meaning], "meaning")
        if not sample.has_tabs and meaning >= table.width - 1:
            # Someone who types the columns does not quote a meaning that has commas.
            roles = dict.fromkeys(range(meaning, sample.width), "meaning") | roles
    return [roles.get(at, IGNORED) for at in range(sample.width)]


def _first_words(sample: Sample, chinese: list[int]) -> int | None:
    def is_label(at: int) -> bool:
        return sample.share(at, _WORD_CLASS.fullmatch) == 1 or _are_speakers(sample.cells(at))

    is_all_chinese = len(chinese) == sample.width
    return min(chinese, key=lambda at: is_label(at) and not is_all_chinese, default=None)


def _more_words(
    sample: Sample, others: list[int], free: list[int], *, has_pinyin: bool
) -> list[int]:
    """Further columns of Chinese hold words too, unless they look like meanings or examples."""
    if not has_pinyin and not (sample.has_tabs and len(free) > len(others) + 1):
        return others
    followed = [at for at in others if at + 1 in free]
    if has_pinyin:
        followed = [at for at in followed if sample.likeness(at, at + 1) >= HALF]
    return [
        at
        for at in followed
        if sample.share(at, _SHORT_WORD.fullmatch) > HALF >= sample.share(at, _WORD_CLASS.fullmatch)
    ]


def _repeats(sample: Sample, hanzi: int, at: int) -> bool:
    """Whether a column has the same words again, in the other script."""
    pairs = [[written_forms(cell)[0] for cell in pair] for pair in sample.pairs(hanzi, at)]
    same = fmean(simplified(one) == simplified(other) for one, other in pairs)
    return same > HALF and (sample.width > 2 or any(one != other for one, other in pairs))


def _are_speakers(cells: list[str]) -> bool:
    labels = {cell.strip(" :") for cell in cells}
    return len(labels) > 1 and labels <= SPEAKER_LABELS


def _has_meanings(sample: Sample, at: int) -> bool:
    """A deck's name or a lesson's is the same on many rows."""
    cells = sample.cells(at)
    return len(set(cells)) * 3 > len(cells) and sample.share(at, is_prose) >= HALF


def _cell(row: Row, at: int | None) -> str:
    return row.cells[at] if at is not None and at < len(row.cells) else ""
