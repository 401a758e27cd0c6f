"""Finding sets by their titles, and items by characters, pinyin, zhuyin or meaning."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from flask_babel import gettext
from sqlalchemy import select

from webapp.drills.sources import own_lists, shown_title
from webapp.drills.tables import ListWord
from webapp.mandarin import hanzi, lexicon, zhuyin
from webapp.mandarin.drill import DrillSet, WordItems
from webapp.mandarin.everyday import SITUATIONS
from webapp.mandarin.pinyin import read_pinyin
from webapp.mandarin.sets import builtin_sets
from webapp.messages import InputError
from webapp.storage.database import db


class Listing(NamedTuple):
    """An item in simplified characters, and where it is."""

    set_id: str
    position: int
    hanzi: str
    pinyin: str
    meaning: str


def sets_matching(query: str, drill_sets: Iterable[DrillSet]) -> list[DrillSet]:
    """Those with every word of the query in their title, group, situation or level.

    The English names are searched as well as the visitor's own language.
    """
    words = _words(query.casefold())
    patterns = [re.compile(_beginning(word)) for word in words]

    def matches(drill_set: DrillSet) -> bool:
        names = [drill_set.group, SITUATIONS.get(drill_set.situation, drill_set.group)]
        names += [*map(gettext, names), drill_set.title, shown_title(drill_set)]
        names += [f"HSK {drill_set.level}"] if drill_set.level else []
        # The edition of the HSK is no level.
        about = re.sub(r"\d\.0", "", " ".join(names).casefold())
        return all(pattern.search(about) for pattern in patterns)

    return list(filter(matches, drill_sets)) if words else []


def items_matching(query: str) -> list[Listing]:
    """The visitor's own items and the built-in ones, each once, with the closest matches first."""
    if hanzi.CHARACTER.search(query):
        fields: list[tuple[re.Pattern[str], Callable[[Listing], str]]] = [
            (_characters(query), lambda listing: listing.hanzi)
        ]
    else:
        fields = [(pattern, lambda listing: listing.pinyin) for pattern in _readings(query)]
        fields += [(pattern, lambda listing: listing.meaning) for pattern in _meanings(query)]
    found: dict[tuple[str, str], tuple[int, Listing]] = {}
    for listing in chain(_own_listings(), _builtin_listings()):
        for pattern, field in fields:
            if match := pattern.search(text := field(listing)):
                # Among whole matches the order of the sets stands, which puts easy words first.
                is_whole = match[0] in re.split("[;,] ", text) or match[0] == text
                found.setdefault((listing.hanzi, listing.pinyin), (not is_whole, listing))
    return [listing for _, listing in sorted(found.values(), key=lambda pair: pair[0])]


def _words(text: str) -> list[str]:
    """Letters and digits are apart, so "hsk2" is "hsk 2"."""
    return re.findall(r"\d+|[^\W\d]+", re.sub(r"\d\.0", "", text))


def _beginning(word: str) -> str:
    """Chinese has no spaces for a word to begin at."""
    return word if hanzi.CHARACTER.search(word) else rf"(?<![a-z]){word}"


def _characters(query: str) -> re.Pattern[str]:
    """Neither the script nor punctuation makes a difference."""
    return re.compile(r"\W*".join(filter(str.isalnum, hanzi.simplified(query))))


def _readings(query: str) -> Iterator[re.Pattern[str]]:
    """A syllable that is typed without a tone matches every tone."""
    try:
        one, other = (read_pinyin(zhuyin.to_pinyin(query), default_tone=tone) for tone in (1, 2))
    except InputError:
        return
    syllables = [
        f"{a.spelling}{a.tone if a.tone == b.tone else '[1-5]'}"
        for a, b in zip(one, other, strict=True)
    ]
    if syllables:
        yield re.compile(r"\b" + ",? ".join(syllables))


def _meanings(query: str) -> Iterator[re.Pattern[str]]:
    if words := _words(query):
        yield re.compile(r"\b(?:to )?" + r"\W*".join(words) + r"(?:e?s)?\b", re.IGNORECASE)


def _own_listings() -> Iterator[Listing]:
    columns = ListWord.hanzi, ListWord.pinyin, ListWord.meaning
    for word_list in db.session.scalars(own_lists()).all():
        words = select(*columns).filter_by(list_id=word_list.id).order_by(ListWord.position)
        for position, (typed, pinyin, meaning) in enumerate(db.session.execute(words)):
            yield Listing(word_list.set_id, position, hanzi.simplified(typed), pinyin, meaning)


@cache
def _builtin_listings() -> list[Listing]:
    """Each built-in item in the first set that has it."""
    listings: dict[lexicon.Word, Listing] = {}
    for drill_set in builtin_sets().values():
        assert isinstance(drill_set.items, WordItems)
        for position, entry in enumerate(drill_set.items.entries):
            if entry.word not in listings:
                meaning = entry.meaning or lexicon.meaning(entry.word)
                listings[entry.word] = Listing(drill_set.id, position, *entry.word, meaning)
    return list(listings.values())
