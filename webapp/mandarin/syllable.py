"""One syllable of a target, and how it joins the next."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from webapp.mandarin import pinyin, zhuyin


@dataclass(frozen=True)
class Syllable:
    """A syllable to say.

    `spelling` is toneless, with v for ü and erhua as in "dianr". `tone` is the dictionary tone
    (5 is neutral), `expected` the tone after sandhi, and `accepted` every tone that passes.
    `citation` is the own tone of a syllable that may be neutral: None when it has none, as in a
    particle, or when it is unknown. `hanzi` is empty when the characters are unknown.
    `pause` says that punctuation parts it from the next syllable, and `joined` that the next
    is in the same word. `other_spelling` is a second right way to say it, as "shui" is for
    谁 shéi. A `foreign` syllable stands in for part of a Latin name: `hanzi` holds its letters,
    `spelling` is only roughly its sound, and every tone passes.
    """

    spelling: str
    tone: int
    expected: int
    accepted: frozenset[int]
    citation: int | None = None
    hanzi: str = ""
    pause: bool = False
    joined: bool = False
    other_spelling: str = ""
    foreign: bool = False

    @property
    def pinyin(self) -> str:
        """The dictionary reading with a tone number: "xi5"."""
        return f"{self.spelling}{self.tone}"

    @property
    def marked(self) -> str:
        """The dictionary reading with a tone mark: "dōng"."""
        return self.hanzi if self.foreign else pinyin.marked(self.spelling, self.tone)

    @property
    def zhuyin(self) -> str:
        """The dictionary reading in zhuyin: "ㄉㄨㄥ"."""
        return self.hanzi if self.foreign else zhuyin.zhuyin(self.spelling, self.tone)

    def to_json(self) -> dict[str, Any]:
        """Every field, and each way of writing the syllable."""
        return {
            **vars(self),
            "accepted": sorted(self.accepted),
            "pinyin": self.pinyin,
            "marked": self.marked,
            "zhuyin": self.zhuyin,
        }


class Join(Enum):
    """What lies between a syllable and the next."""

    TIGHT = auto()  # nothing: 展|览
    LOOSE = auto()  # the seam inside a longer word: 展览|馆, 小|老虎
    WORD = auto()
    PAUSE = auto()  # punctuation, or the end
    UNKNOWN = auto()  # there are no characters to tell by
