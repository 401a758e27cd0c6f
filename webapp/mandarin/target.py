"""What the speaker is asked to say."""

from dataclasses import dataclass
from typing import Any

from webapp.mandarin.pinyin import NEUTRAL, read_pinyin
from webapp.mandarin.sandhi import apply_sandhi
from webapp.mandarin.syllable import Join, Syllable
from webapp.messages import N_, InputError

__all__ = ["Syllable", "Target", "parse_target", "readings"]


@dataclass(frozen=True)
class Target:
    """Syllables to say, and their characters if known."""

    syllables: tuple[Syllable, ...]
    hanzi: str = ""

    @property
    def pinyin(self) -> str:
        """The dictionary reading with tone numbers."""
        return " ".join(syllable.pinyin for syllable in self.syllables)

    @property
    def marked(self) -> str:
        """The dictionary reading with tone marks."""
        return " ".join(syllable.marked for syllable in self.syllables)

    def to_json(self) -> dict[str, Any]:
        """The target for a page or a report."""
        return {
            "hanzi": self.hanzi,
            "pinyin": self.pinyin,
            "marked": self.marked,
            "syllables": [syllable.to_json() for syllable in self.syllables],
        }


def parse_target(text: str, *, hanzi: str = "", citation: str = "") -> Target:
    """The target that this pinyin spells."""
    written = read_pinyin(text)
    if not written:
        raise InputError(N_("Type a word in pinyin or in characters."))
    syllables = [
        Syllable(s.spelling, s.tone, s.tone, frozenset({s.tone}),
                 own.tone if s.tone == NEUTRAL != own.tone else None)
        for s, own in zip(written, read_pinyin(citation) or written, strict=True)
    ]
    joins = [Join.PAUSE if s.pause else Join.UNKNOWN for s in written]
    return Target(apply_sandhi(syllables, joins), hanzi)


def readings(text: str) -> list[Target]:
    """Every way to read the text, commonest first."""
    return [parse_target(text)]
