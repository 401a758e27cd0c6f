"""Syllables marked right or wrong, by the machine or by ear. One tally never holds both."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

from webapp.drills.shares import Share
from webapp.features.clinic.tables import Elicitation, VisitToken
from webapp.features.reports.confusions import Confusions
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL


class Marked(Protocol):
    """A syllable that was asked for in `tone`."""

    @property
    def pinyin(self) -> str: ...
    @property
    def tone(self) -> int: ...
    @property
    def heard(self) -> int: ...
    @property
    def correct(self) -> bool: ...
    @property
    def elicitation(self) -> Elicitation: ...


class Rater(NamedTuple):
    """A clinician who judges both blind and while recording counts as two raters."""

    id: str
    name: str
    blind: bool


@dataclass(frozen=True)
class RatedSyllable:
    """A syllable that was judged by ear. A tone of 0 is "unclear"."""

    pinyin: str
    tone: int
    accepted: frozenset[int]  # Every tone that is right for it.
    heard: int  # By most of the raters.
    blind: bool
    elicitation: Elicitation
    ratings: dict[Rater, int]
    machine_heard: int | None  # None if the machine could not score it.
    machine_correct: bool

    @property
    def correct(self) -> bool:
        """Whether it was heard as a right tone."""
        return self.heard in self.accepted


def rated_syllables(token: VisitToken) -> Iterator[RatedSyllable]:
    """Its syllables, if anyone has judged it."""
    by_ear = token.clinician_heard
    raters = {Rater(r.rater_id, r.rater_name, r.blind): r.heard for r in token.judgements}
    for index, syllable in enumerate(token.target.syllables if by_ear else ()):
        if not syllable.foreign:
            yield RatedSyllable(
                syllable.pinyin,
                syllable.expected,
                syllable.accepted,
                int(by_ear[index]),
                token.judged_blind,
                token.elicitation,
                {rater: int(heard[index]) for rater, heard in raters.items()},
                int(token.heard[index]) if token.heard else None,
                token.verdicts[index : index + 1] == "c",
            )


class Marks[Syllable: Marked]:
    """The syllables in the four full tones. Neutral ones are only counted."""

    def __init__(self, syllables: Iterable[Syllable]) -> None:
        syllables = list(syllables)
        self.said = [s for s in syllables if s.tone != NEUTRAL]
        self.neutral = Share.of(s.correct for s in syllables if s.tone == NEUTRAL)
        self.accuracy = Share.of(s.correct for s in self.said)

    def of_tone(self, *tones: int) -> Self:
        """The part in which these were asked for."""
        return type(self)(s for s in self.said if s.tone in tones)

    def elicited(self, how: Elicitation) -> Self:
        """The part that was named, or the part that was imitated."""
        return type(self)(s for s in self.said if s.elicitation == how)

    @cached_property
    def by_tone(self) -> dict[int, Self]:
        """The part in each tone that has any."""
        return {tone: part for tone in FULL_TONES if (part := self.of_tone(tone)).said}

    @property
    def chance(self) -> float:
        """What saying every word in the list's commonest tone would score."""
        return max(len(part.said) for part in self.by_tone.values()) / len(self.said)

    @property
    def above_chance(self) -> bool:
        """Whether the whole interval is."""
        return self.accuracy.low > self.chance

    @cached_property
    def confusions(self) -> Confusions:
        """The tone asked for, against the tone heard."""
        return Confusions(Counter((s.tone, s.heard) for s in self.said))
