"""What one visit's scored syllables say: accuracy, confusions, pitch and length."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from webapp.audio.pitch import to_semitones
from webapp.audio.resynthesis import Doubles
from webapp.drills.shares import Share
from webapp.features.clinic.tables import Elicitation, Measured
from webapp.features.reports.ellipses import ToneSpace
from webapp.features.reports.marks import Marks
from webapp.mandarin.pinyin import FULL_TONES
from webapp.scoring.contours import Rime
from webapp.scoring.papers.pitch_range import voiced_contour
from webapp.scoring.papers.xu import midpoints
from webapp.scoring.voice import VoiceProfile

CONTRASTS = tuple(combinations(FULL_TONES, 2))
LEAST_PITCH_FRAMES = 5
# Decides a sentence of the report and no score. It is not a norm.
FLAT_ST = 2.0
LEAST_FOR_FINDING = 3


@dataclass(frozen=True)
class SaidSyllable:
    """A scored syllable. Semitones count from 100 Hz."""

    measured: Measured
    elicitation: Elicitation

    @property
    def tone(self) -> int:
        """The tone that was asked for."""
        return self.measured.expected

    @property
    def pinyin(self) -> str:
        """Its dictionary reading."""
        return self.measured.pinyin

    @property
    def heard(self) -> int:
        """The tone that the machine heard."""
        return self.measured.heard

    @property
    def correct(self) -> bool:
        """A flat syllable may be heard as the right tone from its length, and is not correct."""
        return self.measured.verdict == "correct"

    @cached_property
    def rime(self) -> Rime:
        """Its pitch in each frame."""
        return Rime(float(self.measured.times_s[0]), to_semitones(self.measured.f0_hz))

    @cached_property
    def voiced_st(self) -> Doubles:
        """The frames that have a pitch."""
        return self.rime.pitch_st[~np.isnan(self.rime.pitch_st)]

    @property
    def has_pitch(self) -> bool:
        """Whether there is enough to measure. Creak may leave none."""
        return len(self.voiced_st) >= LEAST_PITCH_FRAMES

    @cached_property
    def points_st(self) -> Doubles:
        """Xu's ten points. The first is the onset, and the last the offset."""
        return midpoints(voiced_contour(self.rime, VoiceProfile()))

    @cached_property
    def movement_st(self) -> float:
        """How far its pitch travels."""
        return float(np.ptp(_extremes(self.voiced_st)))


class Speech(Marks[SaidSyllable]):
    """The machine's marks, with the pitch and length that it measured."""

    @cached_property
    def pitched(self) -> list[SaidSyllable]:
        """The syllables with enough pitch to measure."""
        return [s for s in self.said if s.has_pitch]

    @property
    def faulty(self) -> int:
        """How many were made badly rather than as another tone."""
        return sum(s.measured.verdict == "faulty" for s in self.said)

    @cached_property
    def extremes_st(self) -> Doubles:
        """The bottom and top of the voice. This and what follows need a syllable with a pitch."""
        return _extremes(np.concatenate([s.voiced_st for s in self.pitched]))

    @property
    def range_st(self) -> float:
        """From bottom to top."""
        return float(np.ptp(self.extremes_st))

    @cached_property
    def centre_st(self) -> float:
        """Half way between them."""
        return float(self.extremes_st.mean())

    @property
    def movement_st(self) -> float:
        """How far the pitch travels in the median syllable."""
        return float(np.median([s.movement_st for s in self.pitched]))

    @property
    def xu_inputs(self) -> Doubles:
        """A row for each syllable in `pitched`."""
        return np.array([s.points_st for s in self.pitched]) - self.centre_st

    @cached_property
    def space(self) -> ToneSpace:
        """Onsets and offsets, about the middle of the voice."""
        ends_st, tones = self.xu_inputs[:, [0, -1]], np.array([s.tone for s in self.pitched])
        return ToneSpace({tone: ends_st[tones == tone] for tone in FULL_TONES})

    @cached_property
    def moving(self) -> Speech:
        """The part in which the pitch is meant to move."""
        return self.of_tone(2, 3, 4)

    @property
    def is_flat(self) -> bool:
        """Whether it stays level there."""
        return len(self.moving.pitched) >= LEAST_FOR_FINDING and self.moving.movement_st < FLAT_ST

    @property
    def lengths_s(self) -> Doubles:
        """The length of each rime."""
        return np.array([s.rime.length_s for s in self.said])

    @property
    def length_quartiles_s(self) -> list[float]:
        """The lower quartile, the median and the upper quartile."""
        return list(np.percentile(self.lengths_s, [25, 50, 75]))

    @cached_property
    def told_by_length(self) -> Share:
        """Syllables nearest in log length to their own tone's mean, taken without themselves."""
        parts = [np.log(p.lengths_s) for p in self.by_tone.values() if len(p.said) > 1]
        outcomes: list[bool] = []
        for index, own in enumerate(parts):
            gap = np.abs(own - (own.sum() - own) / (len(own) - 1))
            others = np.delete([part.mean() for part in parts], index)
            rival = np.abs(own[:, None] - others).min(1, initial=np.inf)
            outcomes += (gap < rival).tolist()
        return Share.of(outcomes)

    @property
    def marks_by_length(self) -> bool:
        """Whether the pitch is flat while length tells the tones apart."""
        return self.is_flat and self.told_by_length.low > self.chance


def _extremes(pitch_st: Doubles) -> Doubles:
    """The 5th and 95th percentiles, which a stray frame does not move."""
    return np.percentile(pitch_st, [5, 95])
