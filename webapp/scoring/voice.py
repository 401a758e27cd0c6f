"""A speaker's pitch range, and Chao's five-level scale within it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from webapp.audio.pitch import to_hz, to_semitones

NATIVE_SPAN_ST = 11.0
MIN_SPAN_ST = 8.0
MAX_SPAN_ST = 16.0
MEMORY_SYLLABLES = 60
SETTLED_SYLLABLES = 6


@dataclass(frozen=True)
class VoiceProfile:
    """Where a voice lies: level 3 is at `centre_st`, and levels 1 to 5 cover `span_st`.

    Semitones count from 100 Hz. `syllables` is the amount of speech behind the estimate.
    The span never falls below `MIN_SPAN_ST`, so a flat voice is drawn flat.
    """

    centre_st: float = 9.0
    span_st: float = NATIVE_SPAN_ST
    syllables: int = 0

    @property
    def is_settled(self) -> bool:
        """Whether enough speech lies behind it to judge by."""
        return self.syllables >= SETTLED_SYLLABLES

    def level(self, f0_hz: ArrayLike) -> NDArray[np.float64]:
        """Chao levels of frequencies; pitch outside the range lies outside 1 to 5."""
        return self.level_of(to_semitones(f0_hz))

    def level_of(self, pitch_st: NDArray[np.float64]) -> NDArray[np.float64]:
        """Chao levels of pitches in semitones."""
        return 3 + 4 * (pitch_st - self.centre_st) / self.span_st

    def semitones(self, level: ArrayLike) -> NDArray[np.float64]:
        """Pitches of Chao levels."""
        return self.centre_st + (np.asarray(level, dtype=np.float64) - 3) * self.span_st / 4

    def hz(self, level: ArrayLike) -> NDArray[np.float64]:
        """Frequencies of Chao levels."""
        return to_hz(self.semitones(level))

    def merged(self, other: VoiceProfile) -> VoiceProfile:
        """This profile after further speech. Old speech fades, so it follows a changing voice."""
        share = other.syllables / max(min(self.syllables, MEMORY_SYLLABLES) + other.syllables, 1)
        return VoiceProfile(
            self.centre_st + share * (other.centre_st - self.centre_st),
            self.span_st + share * (other.span_st - self.span_st),
            self.syllables + other.syllables,
        )
