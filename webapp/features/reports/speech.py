"""What one visit's scored syllables say: accuracy, confusions, pitch and length."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from webapp.audio.pitch import to_semitones
from webapp.audio.resynthesis import Doubles
from webapp.drills.shares import Share
from webapp.features.clinic.tables import Elicitation, Measured
from webapp.features.reports.confusions import Confusions
from webapp.features.reports.ellipses import ToneSpace
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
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


class Speech:
    """The syllables in the four full tones. Neutral ones are only counted."""

    def __init__(self, syllables: Iterable[SaidSyllable]) -> None:
        syllables = list(syllables)
        self.said = [s for s in syllables if s.tone != NEUTRAL]
        self.neutral = Share.of(s.correct for s in syllables if s.tone == NEUTRAL)
        self.accuracy = Share.of(s.correct for s in self.said)
        self.pitched = [s for s in self.said if s.has_pitch]

    def of_tone(self, *tones: int) -> Speech:
        """The part in which these were asked for."""
        return Speech(s for s in self.said if s.tone in tones)

    def elicited(self, how: Elicitation) -> Speech:
        """The part that was named, or the part that was imitated."""
        return Speech(s for s in self.said if s.elicitation == how)

    @cached_property
    def by_tone(self) -> dict[int, Speech]:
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

    @property
    def faulty(self) -> int:
        """How many were made badly rather than as another tone."""
        return sum(s.measured.verdict == "faulty" for s in self.said)

    @cached_property
    def confusions(self) -> Confusions:
        """The tone asked for, against the tone that the machine heard."""
        return Confusions(Counter((s.tone, s.measured.heard) for s in self.said))

    @cached_property
    def judged(self) -> Speech:
        """The part that the clinician judged blind."""
        return Speech(s for s in self.said if s.measured.clinician_heard is not None)

    @cached_property
    def agreement(self) -> Confusions:
        """The tone that the clinician heard, or 0 for unclear, against the machine's."""
        heard = (s.measured for s in self.judged.said)
        return Confusions(Counter((m.clinician_heard or 0, m.heard) for m in heard))

    @property
    def clinician_accuracy(self) -> Share:
        """How many the clinician heard as the tone asked for."""
        return Share.of(s.measured.clinician_heard == s.tone for s in self.judged.said)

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
