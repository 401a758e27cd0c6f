"""Drill sets and their items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, overload

from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.target import Target, parse_target

# A dialogue's page shows all of its lines. A longer script is practised as a plain set.
MAX_DIALOGUE_LINES = 200

_parsed = lru_cache(maxsize=1024)(parse_target)  # A class says the same few words all lesson.


@dataclass(frozen=True)
class Item:
    """Something to practise. `pinyin` is the dictionary reading, with tone numbers.

    If `exact`, those very tones are to be said. The ids name what the set's maker added to it.
    In a dialogue, `speaker` says whose line it is, such as "A".
    """

    hanzi: str
    traditional: str
    pinyin: str
    meaning: str
    exact: bool = False
    recording_id: str | None = None
    picture_id: str | None = None
    speaker: str = ""

    @classmethod
    @lru_cache(maxsize=1024)
    def of(cls, word: Word) -> Item:
        """The item for a word or phrase, with what the lexicon knows of it."""
        traditional = lexicon.traditional(word) or hanzi.traditional(word.simplified)
        return cls(word.simplified, traditional, word.reading, lexicon.meaning(word))

    def target(self) -> Target:
        """What to say. It also spells the item with tone marks and in zhuyin."""
        target = _parsed(self.pinyin, hanzi=self.hanzi)
        return target.as_written() if self.exact else target


class Line(NamedTuple):
    """What tells an item from the others in its set."""

    hanzi: str
    pinyin: str
    speaker: str


@dataclass(frozen=True)
class DrillSet:
    """Items to practise together. `title` and `group` of a built-in set are translation keys.

    Phrases and dialogues have a `situation`, and the HSK 3.0 `level` that covers all their words.
    """

    id: str
    title: str
    group: str
    items: Sequence[Item]
    level: int | None = None
    situation: str = ""

    @property
    def speakers(self) -> list[str]:
        """A dialogue's speakers, in the order in which they enter. Other sets have none."""
        if len(self.items) > MAX_DIALOGUE_LINES:
            return []
        named = list(dict.fromkeys(line.speaker for line in self.lines() if line.speaker))
        return named if len(named) > 1 else []

    @property
    def is_dialogue(self) -> bool:
        """Whether two or more speakers share its items."""
        return bool(self.speakers)

    def lines(self) -> list[Line]:
        """Every item in brief. For a built-in set, this reads no dictionary."""
        if isinstance(self.items, WordItems):
            return [Line(*entry.word, entry.speaker) for entry in self.items.entries]
        return [Line(item.hanzi, item.pinyin, item.speaker) for item in self.items[:]]


class Entry(NamedTuple):
    """A word in a built-in set, with what the set says of it beyond the lexicon.

    A set that `teaches_tones` takes no other reading that natives have: in the PSC's sets 学生
    is xuésheng, and never xuéshēng.
    """

    word: Word
    teaches_tones: bool = False
    meaning: str = ""
    speaker: str = ""

    def item(self) -> Item:
        """The item to practise."""
        item = Item.of(self.word)
        meaning = self.meaning or item.meaning
        exact = self.teaches_tones and any(len(s.accepted) > 1 for s in item.target().syllables[1:])
        return replace(item, exact=exact, meaning=meaning, speaker=self.speaker)


class WordItems(Sequence[Item]):
    """Words as items, each looked up when it is asked for: listing sets reads no dictionary."""

    def __init__(self, words: Iterable[Word | Entry]) -> None:
        self.entries = tuple(word if isinstance(word, Entry) else Entry(word) for word in words)

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> WordItems: ...
    def __getitem__(self, index: int | slice) -> Item | WordItems:
        if isinstance(index, slice):
            return WordItems(self.entries[index])
        return self.entries[index].item()
