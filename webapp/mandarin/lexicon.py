"""Words: their readings, meanings and forms. Our own tables come first, then CC-CEDICT."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from webapp.mandarin import cedict


class Listed(NamedTuple):
    """A reading on a word list ("psc", "hsk3-1", ...). `also` is a second accepted reading."""

    word: str
    reading: str
    lists: str = ""
    also: str = ""

    def is_on(self, name: str) -> bool:
        """Whether it is on the list of this name."""
        return name in self.lists.split()


class Word(NamedTuple):
    """A word in simplified characters, with one reading in numbered pinyin."""

    simplified: str
    reading: str


def table(name: str) -> Iterator[list[str]]:
    """The rows of one of our tab-separated tables."""
    text = (files(__package__) / "data" / f"{name}.tsv").read_text(encoding="utf-8")
    return (line.split("\t") for line in text.splitlines() if line and line[0] != "#")


@cache
def listed() -> dict[str, list[Listed]]:
    """The PSC and HSK words, each with its usual reading first."""
    words: dict[str, list[Listed]] = defaultdict(list)
    for row in table("words"):
        words[row[0]].append(Listed(*row))
    return dict(words)


def psc_readings(word: str) -> list[Listed]:
    """The readings in which the PSC requires this word to have a neutral tone."""
    return [entry for entry in listed().get(word, []) if entry.is_on("psc")]


@lru_cache(maxsize=2048)
def look_up(text: str) -> tuple[Word, ...]:
    """The words written like this in either script, commonest first."""
    entries = cedict.entries(text)
    forms = dict.fromkeys([text, *(entry.simplified for entry in entries)])
    ours = [Word(form, entry.reading) for form in forms for entry in listed().get(form, [])]
    ours += [Word(form, reading) for form in forms for reading in _own_meanings().get(form, {})]
    theirs = [entry for entry in entries if not _is_misleading(entry, entries)]
    everyday = [entry for entry in theirs if entry.everyday_senses and not entry.is_name]
    others = [Word(e.simplified, e.reading) for e in (everyday if ours else everyday or theirs)]
    others.sort(key=lambda word: -_reading_counts()[word])
    by_reading: dict[str, Word] = {}
    for word in ours + others:
        by_reading.setdefault(word.reading, word)
    return tuple(by_reading.values())


def full_tones(character: str, spelling: str) -> list[int]:
    """The full tones that a character has with this spelling, commonest first."""
    readings = dict.fromkeys(entry.reading for entry in cedict.entries(character))
    matching = [r for r in readings if r[:-1] == spelling and r[-1] != "5"]
    matching.sort(key=lambda reading: -_reading_counts()[character, reading])
    return [int(reading[-1]) for reading in matching]


def meaning(word: Word) -> str:
    """A few words of English, or nothing for a word that no dictionary has."""
    if own := _own_meanings().get(word.simplified, {}).get(word.reading):
        return own
    entry = _main_entry(word)
    return cedict.short_meaning(entry) if entry else ""


def traditional(word: Word) -> str:
    """The word in traditional characters; character by character if no dictionary has it."""
    if entry := _main_entry(word):
        return entry.traditional
    if len(word.simplified) == 1:
        return word.simplified
    return "".join(traditional(Word(character, "")) for character in word.simplified)


def _main_entry(word: Word) -> cedict.Entry | None:
    entries = [e for e in cedict.entries(word.simplified) if e.simplified == word.simplified]
    preferred = _usual_forms().get(word.simplified)
    return min(
        entries, key=lambda e: (e.reading != word.reading, e.traditional != preferred), default=None
    )


def _is_misleading(entry: cedict.Entry, entries: list[cedict.Entry]) -> bool:
    """A reading that opens with a neutral tone, or that lacks one that the PSC requires."""
    first, *rest = entry.reading.split()
    required = {listed.reading for listed in psc_readings(entry.simplified)}
    lacks_required = bool(required) and required.isdisjoint(other.reading for other in entries)
    return lacks_required or (first.endswith("5") and bool(rest))


@cache
def _own_meanings() -> dict[str, dict[str, str]]:
    meanings: dict[str, dict[str, str]] = defaultdict(dict)
    for word, reading, english in table("meanings"):
        meanings[word][reading] = english
    return dict(meanings)


@cache
def _usual_forms() -> dict[str, str]:
    """Characters whose usual traditional form is not the one with the most senses."""
    return {pair[0]: pair[1] for pair in "里裡 后後 只只 面面 台台 系系 云雲 表表 才才".split()}


@cache
def _reading_counts() -> Counter[tuple[str, str]]:
    """How many listed words use each reading of each character."""
    return Counter(
        pair
        for word, entries in listed().items()
        for pair in zip(word, entries[0].reading.split(), strict=False)
    )
