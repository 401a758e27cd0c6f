"""What the scorer returns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, SupportsFloat

from webapp.messages import Sentence
from webapp.scoring.voice import VoiceProfile

Verdict = Literal["correct", "unsure", "faulty", "wrong"]
Problem = Literal[
    "silent", "noise", "quiet", "clipped", "whispered", "cut_off",
    "too_few", "too_many", "twice", "other_word",
]  # fmt: skip

KINDEST_FIRST: tuple[Verdict, ...] = ("correct", "unsure", "faulty", "wrong")


@dataclass(frozen=True)
class Contour:
    """The voiced part of one syllable: Chao levels at evenly spaced times, None in a gap."""

    start_s: float
    end_s: float
    levels: tuple[float | None, ...]

    @classmethod
    def of(cls, start_s: float, length_s: float, levels: Iterable[SupportsFloat]) -> Contour:
        """A contour in plain rounded numbers, from levels that are NaN in a gap."""
        return cls(
            round(float(start_s), 3),
            round(float(start_s + length_s), 3),
            tuple(None if math.isnan(level) else round(level, 2) for level in map(float, levels)),
        )


@dataclass(frozen=True)
class SyllableResult:
    """One judged syllable.

    `heard` is decided without the target's tones. `confidence` (0 to 1) is in the verdict.
    `target` starts where `contour` does, and lasts as long as it does if the syllable is correct,
    or else as long as a native's would at this tempo.
    """

    pinyin: str
    expected: int
    heard: int
    verdict: Verdict
    start_s: float
    end_s: float
    confidence: float
    advice: Sentence | None
    contour: Contour
    target: Contour

    def to_json(self) -> dict[str, Any]:
        """The syllable as the `score` contract spells it, with both contours."""
        return {
            "pinyin": self.pinyin,
            "expected": self.expected,
            "heard": self.heard,
            "verdict": self.verdict,
            "start": round(self.start_s, 3),
            "end": round(self.end_s, 3),
            "confidence": round(self.confidence, 3),
            "advice": self.advice and str(self.advice),
            "contour": vars(self.contour),
            "target": vars(self.target),
        }


@dataclass(frozen=True)
class Result:
    """A judged recording, or the reason why it cannot be judged.

    `advice` is the one correction of a tone to show, and `hint` names a consonant or vowel that
    was clearly another. `scale` is the range that the contours' levels refer to, and `voice` what
    this recording alone says of the speaker: merge it into their profile.
    """

    status: Literal["scored", "unscorable"]
    problem: Problem | None = None
    reason: Sentence | None = None
    syllables: tuple[SyllableResult, ...] = ()
    advice: Sentence | None = None
    hint: Sentence | None = None
    scale: VoiceProfile = field(default_factory=VoiceProfile)
    voice: VoiceProfile = field(default_factory=VoiceProfile)

    @property
    def accepted(self) -> bool:
        """Whether it was scored and every syllable is correct."""
        return self.status == "scored" and all(s.verdict == "correct" for s in self.syllables)

    @property
    def sentences(self) -> dict[str, dict[str, Any]]:
        """The parts of each English sentence in `to_json`, from which it can be translated."""
        said = [self.reason, self.hint, *(syllable.advice for syllable in self.syllables)]
        return {str(sentence): vars(sentence) for sentence in said if sentence}

    def to_json(self) -> dict[str, Any]:
        """The result as the `score` contract spells it."""
        return {
            "status": self.status,
            "reason": self.reason and str(self.reason),
            "problem": self.problem,
            "advice": self.advice and str(self.advice),
            "hint": self.hint and str(self.hint),
            "syllables": [syllable.to_json() for syllable in self.syllables],
        }
