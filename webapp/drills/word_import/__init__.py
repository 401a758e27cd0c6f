"""Read words as people type, paste or export them: lists, tables, flashcards and dialogues."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice
from operator import itemgetter

from webapp.drills.word_import import dialogue, flashcards
from webapp.drills.word_import.columns import Column, Columns
from webapp.drills.word_import.entries import (
    MAX_MEANING_LENGTH,
    MAX_WORDS,
    REMEMBERED,
    WordEntry,
    dictionary_meaning,
    entry_of,
    tidy_meaning,
    with_reading,
)
from webapp.drills.word_import.guessing import ROLES
from webapp.drills.word_import.headings import LAYOUT
from webapp.messages import N_, InputError
from webapp.tabular.rows import Problem, Reading, check_size
from webapp.tabular.table import read_table

__all__ = [
    "MAX_MEANING_LENGTH",
    "MAX_WORDS",
    "REMEMBERED",
    "ROLES",
    "TOO_MANY_WORDS",
    "WordEntry",
    "WordReading",
    "dictionary_meaning",
    "read_words",
    "tidy_meaning",
    "with_reading",
]

TOO_MANY_WORDS = N_("A list can hold %(limit)s words. Put the rest in another list.")


@dataclass
class WordReading(Reading[WordEntry]):
    """`columns` is empty unless the text is a table. `gaps` says, for each problem, how many
    words were found before it.
    """

    columns: list[Column] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)


def read_words(text: str, roles: Sequence[str] = ()) -> WordReading:
    """Each word or line of dialogue, in its commonest reading unless the text gives one.

    `roles` says what each column of a table holds, in the words of `ROLES`. Without one
    for every column, the header and the cells decide.

    >>> read_words("门口[門口]\\tmen2kou3\\tdoorway").found[0][1][:3]
    ('门口', 'men2 kou3', 'doorway')
    """
    check_size(text)
    cards = flashcards.without_markup(text)
    spoken = dialogue.find(cards.lines)
    columns = Columns(read_table("\n".join(spoken.other_lines), LAYOUT), roles, cards.ignored)
    listed = ((row.line, piece) for row in columns.rows for piece in columns.pieces(row))
    in_order = merge(spoken.pieces, listed, key=itemgetter(0))
    pieces = list(islice(in_order, MAX_WORDS + 1))
    if len(pieces) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, limit=MAX_WORDS)
    headings = sorted([*cards.headings, *spoken.headings, *columns.headings])
    reading = WordReading(headings=headings, columns=columns.shown())
    for line, piece in pieces:
        try:
            reading.found.append((line, entry_of(piece)))
        except InputError as error:
            reading.problems.append(Problem(line, piece.typed, error))
            reading.gaps.append(len(reading.found))
    return reading
