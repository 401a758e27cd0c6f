"""One speaker's words as examples for the voice's network."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import to_hz
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.contours import rimes_of
from webapp.scoring.features import STEP_S
from webapp.synthesis.network import LEVELS
from webapp.synthesis.sounds import GLOTTAL, Said, frame_inputs, has_catch, in_rime, sounds_of
from webapp.synthesis.vocoder import rows_at
from webapp.training.utterance import Utterance
from webapp.training.voice.analysis import analyse

MARGIN_STEPS = 4
LONGEST_GAP_STEPS = 8  # A longer silence within a word is a hesitation.


@dataclass(frozen=True)
class SpokenWord:
    """A word's phones, and for each frame its Chao level and the network's wanted outputs.

    The envelope in `wanted` is in dB.
    """

    syllables: tuple[Said, ...]
    levels: NDArray[np.float64]
    wanted: Floats

    @classmethod
    def of(cls, recorded: Utterance) -> SpokenWord | None:
        """The example in a recording; None if it hesitates or has no sure pitch."""
        utterance = recorded.part(0, len(recorded.tones), margin=MARGIN_STEPS)
        spans, track = utterance.spans, utterance.track
        pitch_st = np.full(len(track.f0_hz), np.nan)
        for rime, start in zip(rimes_of(track, spans), 2 * spans[:, 1], strict=True):
            pitch_st[start : start + len(rime.pitch_st)] = rime.pitch_st
        known = np.flatnonzero(~np.isnan(pitch_st))
        if not len(known) or (spans[1:, 0] - spans[:-1, 2] > LONGEST_GAP_STEPS).any():
            return None
        rows = np.arange(len(pitch_st))
        pitch_st = np.interp(rows, known, pitch_st[known])
        f0_hz = np.where(track.voiced, track.f0_hz, to_hz(pitch_st)).astype(np.float32)
        syllables = _syllables(utterance)
        frames = analyse(utterance.samples, f0_hz, track.voiced)
        levels = np.clip(utterance.voice.level_of(pitch_st), *LEVELS)
        wanted = np.column_stack([frames.envelope_db, frames.periodicity, frames.voicing])
        return cls(syllables, levels, wanted)

    @property
    def in_rime(self) -> NDArray[np.bool_]:
        """Which frames belong to a rime."""
        return in_rime(self.syllables, np.arange(len(self.levels)) * HOP_S)

    def inputs(self) -> Floats:
        """What the network is told."""
        return frame_inputs(self.syllables, self.levels)

    def most_frames(self, scale: float) -> int:
        """No fewer frames than `hurried` gives, and much quicker to work out."""
        edge = 0 if scale > 1 else 1
        scaled_s = sum(said.edges_s[-1] - said.edges_s[edge] for said in self.syllables)
        return len(self.levels) + math.ceil((scale - 1) * scaled_s / HOP_S)

    def hurried(self, scale: float) -> SpokenWord:
        """The word with its rimes `scale` times as long. Onsets change less, as in speech."""
        old_s = np.append(0, [said.edges_s[[0, 1, -1]] for said in self.syllables])
        lengths_s = np.diff(old_s, prepend=0, append=(len(self.levels) - 1) * HOP_S)
        lengths_s[2:-1:3] *= scale**0.5
        lengths_s[3:-1:3] *= scale
        new_s = np.cumsum(lengths_s)
        old_s = np.append(old_s, (len(self.levels) - 1) * HOP_S)
        rows = np.interp(np.arange(0, new_s[-1], HOP_S), new_s, old_s) / HOP_S
        return SpokenWord(
            tuple(replace(s, edges_s=np.interp(s.edges_s, old_s, new_s)) for s in self.syllables),
            np.interp(rows, np.arange(len(self.levels)), self.levels),
            rows_at(self.wanted, rows),
        )


def _syllables(utterance: Utterance) -> tuple[Said, ...]:
    """The aligned phones, with any silence before a syllable counted as part of it."""
    result: list[Said] = []
    for spelling, tone, (start, rime, end) in zip(
        utterance.spellings, utterance.tones, utterance.spans, strict=True
    ):
        phones = utterance.alignment.phones[rime:end]
        changes = rime + 1 + np.flatnonzero(np.diff(phones))
        # A step covers two frames, so it starts half a frame before the first of them.
        edges_s = np.array([start, rime, *changes, end]) * STEP_S - HOP_S / 2
        if result:
            edges_s[0] = result[-1].edges_s[-1]
        if sounds_of(spelling)[0] == GLOTTAL:
            edges_s[1] = edges_s[1] + HOP_S if has_catch(spelling) else edges_s[0]
        result.append(Said(spelling, tone == NEUTRAL, edges_s))
    return tuple(result)
