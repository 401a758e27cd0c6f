"""The words in a table's rows, given what each column holds."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from webapp.drills.word_import import running_text
from webapp.drills.word_import.entries import Piece, pinyin_likeness
from webapp.drills.word_import.guessing import (
    IGNORED,
    ROLES,
    Sample,
    guess_roles,
    is_prose,
)
from webapp.drills.word_import.headings import HEADINGS
from webapp.drills.word_import.notation import HANZI, is_toned, written_forms
from webapp.mandarin.hanzi import CHARACTER
from webapp.tabular.rows import MAX_COLUMNS, Row
from webapp.tabular.table import Table

_YES = frozenset(["yes", "y", "x", "true", "1", "是"])
_ANNOTATED = re.compile(rf"((?:{HANZI})+)\[([^\]一-鿿]+)\] ?")  # Anki's 朋[péng]友[you].
_HAS_LATIN = re.compile(r"[ (\[][a-zà-ǜ]|[ā-ǜ]")  # Not a name, which has a capital.


class Column(NamedTuple):
    """`sample` is its first cells, by which its owner knows it."""

    role: str
    sample: str


class Columns:
    """A table of words. `roles` are those `chosen` if they fit it, and are otherwise guessed."""

    def __init__(self, table: Table, chosen: Sequence[str], ignored: Collection[int]) -> None:
        self._has_header = bool(table.columns)
        self._look_at(table, ignored)
        if not self._has_header and len(self._sample.rows) > 1 and self._is_header(self.rows[0]):
            self._look_at(Table([*table.headings, table.rows[0]], table.rows[1:], {}), ignored)
        self._is_chosen = (
            bool(chosen) and len(chosen) == len(self.roles) and set(chosen) <= {*ROLES}
        )
        if self._is_chosen:
            self.roles: list[str] = list(chosen)

    def shown(self) -> list[Column]:
        """The columns for their owner to check. Words between commas are not worth showing."""
        if not (self._sample.has_tabs or self._is_chosen or self._has_a_word_a_row()):
            return []
        samples = (", ".join(self._sample.cells(at)[:2]) for at in range(len(self.roles)))
        return list(map(Column, self.roles, samples, strict=True))

    def pieces(self, row: Row) -> list[Piece]:
        """A row's words. One that does not fit the columns is read as running text."""
        if len(row.filled) > 1 or self._has_header:
            if self._has_a_word_a_row():
                return self._in_columns(row) or list(running_text.pieces(row.text))
            if self._is_chosen:
                cells = zip(row.cells, self.roles, strict=False)
                return list(running_text.pieces("\t".join(c for c, r in cells if r != IGNORED)))
        return list(running_text.pieces(row.text))

    def _look_at(self, table: Table, ignored: Collection[int]) -> None:
        self.rows, self.headings = table.rows, table.headings
        self._sample = Sample([r for r in table.rows if len(r.filled) > 1 or self._has_header])
        self.roles = guess_roles(table, self._sample, ignored)

    def _has_a_word_a_row(self) -> bool:
        return (self.roles.count("hanzi") or self.roles.count("pinyin")) == 1

    def _under(self, row: Row, role: str) -> list[str]:
        return [c for c, its in zip(row.cells, self.roles, strict=False) if c and its == role]

    def _in_columns(self, row: Row) -> list[Piece]:
        hanzi, pinyin, exact, speaker = (
            "".join(self._under(row, role)[:1]) for role in ("hanzi", "pinyin", "exact", "speaker")
        )
        meaning = ", ".join(self._under(row, "meaning"))
        piece = Piece(hanzi, "", pinyin, meaning, exact.casefold() in _YES, speaker.strip(" :"))
        if not (self._has_header or self._is_chosen):
            is_misplaced = not CHARACTER.search(hanzi) and CHARACTER.search(row.text)
            is_prose_line = "\t" not in row.text and _HAS_LATIN.search(hanzi)
            if is_misplaced or is_prose_line or not (hanzi or pinyin):
                return []
            piece = _sorted_out(piece, row, is_short=len(row.cells) < len(self.roles))
        if not (hanzi or pinyin):
            return [piece._replace(meaning=" ".join(row.filled))]
        return _in_cell(piece)

    def _is_header(self, row: Row) -> bool:
        """One in a language that `HEADINGS` lacks has no word where the other rows have theirs."""
        hanzi, pinyin = ("".join(self._under(row, role)) for role in ("hanzi", "pinyin"))
        if len(row.filled) < 2 or any(pinyin_likeness("", cell) for cell in row.filled):
            return False
        if CHARACTER.search(row.text):
            is_heading = hanzi in HEADINGS["hanzi"].split()
            return is_heading and bool(pinyin) and not pinyin_likeness(hanzi, pinyin)
        return any(CHARACTER.search(each.text) for each in self._sample.rows)


def _sorted_out(piece: Piece, row: Row, *, is_short: bool) -> Piece:
    """With no header, a row may lack the pinyin that the others have, or have it elsewhere."""
    if not piece.hanzi:
        return piece
    cells = row.filled[:MAX_COLUMNS]
    others = [cell for cell in cells if not CHARACTER.match(cell) and cell != piece.hanzi]
    if not (
        is_toned(piece.pinyin) or (piece.pinyin and pinyin_likeness(piece.hanzi, piece.pinyin))
    ):
        # In a column of meanings, only a tone shows that "mama" or "fan" is pinyin.
        fitting = (cell for cell in others if piece.pinyin or is_toned(cell))
        pinyin = next((cell for cell in fitting if pinyin_likeness(piece.hanzi, cell) == 1), "")
        is_short = is_short or bool(piece.pinyin or pinyin)
        piece = piece._replace(
            pinyin=pinyin, meaning=piece.meaning.removeprefix(pinyin).lstrip(", ")
        )
    if is_short and not piece.meaning:
        meanings = (c for c in others if is_prose(c) and pinyin_likeness(piece.hanzi, c) < 1)
        return piece._replace(meaning=next((c for c in meanings if c != piece.pinyin), ""))
    return piece


def _in_cell(piece: Piece) -> list[Piece]:
    """A cell of characters may hold several words, or its own pinyin."""
    if not _ANNOTATED.sub("", piece.hanzi) and (pairs := _ANNOTATED.findall(piece.hanzi)):
        hanzi, pinyin = zip(*pairs, strict=True)
        return [piece._replace(hanzi="".join(hanzi), pinyin=piece.pinyin or " ".join(pinyin))]
    if piece.pinyin or piece.speaker:
        return [piece]
    if "、" in written_forms(piece.hanzi)[0] or _HAS_LATIN.search(piece.hanzi):
        inside = running_text.pieces(piece.hanzi)
        return [piece._replace(hanzi=each.hanzi, rest=each.rest) for each in inside]
    return [piece]
