"""Words: their readings, meanings and forms. Our own tables come first, then CC-CEDICT."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

from webapp.mandarin import cedict

# Characters off the official HSK list whose usual traditional form has not the most senses.
_USUAL_FORMS = {"冬": "冬", "伙": "伙", "须": "須", "痒": "癢", "剃": "剃", "恤": "恤"}


class Listed(NamedTuple):
    """A reading on a word list ("psc", "hsk3-1", ...). `also` is a second accepted reading.

    `traditional` and `classes` (V, N, Adj, M, ...) are empty off the official HSK 3.0 list.
    """

    word: str
    reading: str
    lists: str = ""
    also: str = ""
    traditional: str = ""
    classes: str = ""


class Word(NamedTuple):
    """A word in simplified characters, with one reading in numbered pinyin."""

    simplified: str
    reading: str

    @property
    def tones(self) -> tuple[int, ...]:
        """The dictionary tone of each syllable."""
        return tuple(int(digit) for digit in self.reading if digit.isdigit())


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


def words_on(name: str) -> list[Word]:
    """The words of one list ("psc", "hsk3-1", ...), in an order that does not change."""
    words = _lists()[name]
    return sorted(words, key=lambda word: word[::-1]) if name == "psc" else list(words)


@cache
def everyday_words() -> tuple[Word, ...]:
    """The HSK words, easiest first."""
    levels = sorted((name for name in _lists() if name != "psc"), key=lambda n: (n[-1], n))
    return tuple(dict.fromkeys(word for name in levels for word in sorted(_lists()[name])))


def usual(word: str) -> Word:
    """A word of our own tables in its usual reading, without opening the dictionary."""
    return _our_readings(word)[0]


def has_optional_neutral(word: str) -> bool:
    """Whether our table says that natives say it both with a neutral tone and without."""
    return word in _optional_neutrals()


def variants(word: Word) -> list[str]:
    """The other readings in which natives say a word, with the same meaning."""
    rows = listed().get(word.simplified, [])
    groups = [[row.reading, row.also] for row in rows if row.also]
    groups += _variants().get(word.simplified, [])
    return [r for group in groups if word.reading in group for r in group if r != word.reading]


def classes(word: str) -> list[str]:
    """A word's classes on the official HSK list, in any reading: V, N, Adj, Adv, M, Pron, ..."""
    return [name for row in listed().get(word, []) for name in row.classes.split()]


def level(word: str) -> int | None:
    """The HSK 3.0 level at which a word is first taught. 7 stands for levels 7 to 9."""
    names = (name for row in listed().get(word, []) for name in row.lists.split())
    return min((int(name[-1]) for name in names if name.startswith("hsk3")), default=None)


def psc_readings(word: str) -> list[Listed]:
    """The readings in which the PSC requires this word to have a neutral tone."""
    return [entry for entry in listed().get(word, []) if "psc" in entry.lists]


@lru_cache(cedict.REMEMBERED_WORDS)
def look_up(text: str) -> tuple[Word, ...]:
    """The words written like this in either script, commonest first."""
    entries = cedict.entries(text)
    forms = dict.fromkeys([text, *(entry.simplified for entry in entries)])
    ours = [word for form in forms for word in _our_readings(form)]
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
    own = own_meanings().get(word.simplified, {})
    alike = (own[reading] for reading in (word.reading, *variants(word)) if reading in own)
    if found := next(alike, "") or _phrase_meanings().get(word):
        return found
    entry = _main_entry(word)
    return cedict.short_meaning(entry, _listing(word).classes.split()) if entry else ""


def traditional(word: Word) -> str:
    """The word in traditional characters, or nothing for a word that the dictionary lacks."""
    if official := _listing(word).traditional:
        return official
    entry = _main_entry(word)
    return entry.traditional if entry else ""


def _listing(word: Word) -> Listed:
    rows = listed().get(word.simplified, [])
    return next((row for row in rows if word.reading in (row.reading, row.also)), Listed(*word))


def _our_readings(word: str) -> list[Word]:
    readings = [*(entry.reading for entry in listed().get(word, [])), *own_meanings().get(word, {})]
    return [Word(word, reading) for reading in readings]


@cache
def _lists() -> dict[str, list[Word]]:
    lists: dict[str, list[Word]] = defaultdict(list)
    for entry in chain.from_iterable(listed().values()):
        for name in entry.lists.split():
            lists[name].append(Word(entry.word, entry.reading))
    return dict(lists)


def _main_entry(word: Word) -> cedict.Entry | None:
    entries = [e for e in cedict.entries(word.simplified) if e.simplified == word.simplified]
    form = _listing(word).traditional or _USUAL_FORMS.get(word.simplified)
    readings = [word.reading, *variants(word)]
    return min(
        entries,
        key=lambda e: (e.reading not in readings, e.is_name, e.traditional != form),
        default=None,
    )


def _is_misleading(entry: cedict.Entry, entries: tuple[cedict.Entry, ...]) -> bool:
    """A reading that opens with a neutral tone, or that lacks one that the PSC requires."""
    first, *rest = entry.reading.split()
    required = {listed.reading for listed in psc_readings(entry.simplified)}
    lacks_required = bool(required) and required.isdisjoint(other.reading for other in entries)
    return lacks_required or (first.endswith("5") and bool(rest))


@cache
def own_meanings() -> dict[str, dict[str, str]]:
    """The meanings that we give in place of the dictionary's, by word and reading."""
    meanings: dict[str, dict[str, str]] = defaultdict(dict)
    for word, reading, english in table("meanings"):
        meanings[word][reading] = english
    return dict(meanings)


@cache
def _phrase_meanings() -> dict[Word, str]:
    rows = [row[1:4] for name in ("everyday", "phrases") for row in table(name)]
    rows += [row[2:] for row in table("carriers")]
    return {Word(phrase, reading): english for phrase, reading, english in rows}


@cache
def _variants() -> dict[str, list[list[str]]]:
    groups: dict[str, list[list[str]]] = defaultdict(list)
    for word, *readings in table("variants"):
        groups[word].append(readings)
    return dict(groups)


@cache
def _optional_neutrals() -> frozenset[str]:
    return frozenset(word for (line,) in table("optional_neutrals") for word in line.split())


@cache
def _reading_counts() -> Counter[tuple[str, str]]:
    """How many listed words use each reading of each character."""
    return Counter(
        pair
        for word, entries in listed().items()
        for pair in zip(word, entries[0].reading.split(), strict=False)
    )
