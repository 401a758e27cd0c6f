"""Saving what is in the import box. A row that cannot be read stays there, and keeps its place."""

import json
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from webapp.drills.tables import WordList
from webapp.drills.word_import import MAX_MEANING_LENGTH, WordEntry, WordReading, dictionary_meaning
from webapp.features.lists import editing
from webapp.mandarin.carriers import with_carrier
from webapp.mandarin.target import parse_target

MAX_ROWS_MATCHED = 100  # Each row is compared with every other.
LENGTH_MATCHED = 30
ALIKE = 0.4  # A slip in the pinyin of two characters leaves more than this unchanged.


class Saved(NamedTuple):
    """`left` is the text for the box, and `places` what to send back with it once it is mended."""

    added: int
    left: str
    places: str


def carried(entry: WordEntry) -> WordEntry:
    """A particle such as 的, which nobody can say alone, in a word that carries it: 我的."""
    if " " in entry.pinyin or entry.speaker:
        return entry
    target = with_carrier(parse_target(entry.pinyin, hanzi=entry.hanzi))
    if target.pinyin == entry.pinyin:
        return entry
    if entry.meaning == dictionary_meaning(entry.hanzi, entry.pinyin):
        meaning = dictionary_meaning(target.hanzi, target.pinyin)
    else:
        meaning = f"{entry.hanzi}: {entry.meaning}".lstrip(": ")[:MAX_MEANING_LENGTH]
    return entry._replace(hanzi=target.hanzi, pinyin=target.pinyin, meaning=meaning)


def save(word_list: WordList, text: str, reading: WordReading, places: str) -> Saved:
    """Add what was read of the text. `places` is that of the last save, or empty."""
    before = _next_words(text.splitlines(), places)
    entries = [carried(entry) for _, entry in reading.found]
    wanted = [before.get(line, "") for line, _ in reading.found]
    ids = editing.add_words(word_list, entries, wanted)
    left = []
    for problem, gap in zip(reading.problems, reading.gaps, strict=True):
        own = before.get(problem.line, "")
        later = (ids[at] for at in range(gap, len(ids)) if ids[at] and wanted[at] == own)
        left.append((problem.text, next(later, own)))
    added = sum(map(bool, ids))
    return Saved(added, "\n".join(typed for typed, _ in left), json.dumps(left, ensure_ascii=False))


def _next_words(lines: list[str], places: str) -> dict[int, str]:
    """By line number, the id of the word that came after the row which the line mends."""
    left: list[tuple[str, str]] = []
    with suppress(ValueError, TypeError):
        left = [(str(typed), str(id_)) for typed, id_ in json.loads(places)]
    filled = {number: line for number, line in enumerate(lines, 1) if line.strip()}
    if len(filled) == len(left):
        return {number: id_ for number, (_, id_) in zip(filled, left, strict=True)}
    ids = {typed[:LENGTH_MATCHED]: id_ for typed, id_ in left[:MAX_ROWS_MATCHED]}
    return {
        number: ids[like]
        for number, line in list(filled.items())[:MAX_ROWS_MATCHED]
        for like in get_close_matches(line[:LENGTH_MATCHED], ids, n=1, cutoff=ALIKE)
    }
