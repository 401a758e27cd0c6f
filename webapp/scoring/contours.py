"""A syllable's pitch, cleaned for measuring and drawing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.audio.frames import HOP_S
from webapp.audio.pitch import PitchTrack, to_semitones
from webapp.scoring.features import Spans

LEAP_ST = 2.5
REACH_ST = 14.0
FADE_DB = 28.0


@dataclass(frozen=True)
class Rime:
    """Semitones in each frame of a rime from `start_s` on, NaN where there is no sure pitch."""

    start_s: float
    pitch_st: NDArray[np.float64]

    @property
    def length_s(self) -> float:
        """How long the rime lasts."""
        return len(self.pitch_st) * HOP_S

    @property
    def voiced_share(self) -> float:
        """How much of it has a pitch."""
        return float(np.mean(~np.isnan(self.pitch_st)))

    def sampled(self, count: int) -> NDArray[np.float64]:
        """The pitch at evenly spaced points from end to end, NaN in gaps."""
        frames = np.arange(len(self.pitch_st))
        return np.interp(np.linspace(0, frames[-1], count), frames, self.pitch_st)


def rimes_of(track: PitchTrack, spans: Spans) -> list[Rime]:
    """Each syllable's rime, less the faint, stray and halved stretches that would mislead."""
    median_st = track.cut(2 * spans[0, 0], 2 * spans[-1, 2]).median_st()
    rimes = []
    for _, start, end in 2 * spans:
        pitch_st = to_semitones(track.f0_hz[start:end])
        level_db = track.level_db[start:end]
        pitch_st[
            (np.abs(pitch_st - median_st) > REACH_ST) | (level_db < level_db.max() - FADE_DB)
        ] = np.nan
        rimes.append(Rime(float(start * HOP_S), _continuous(pitch_st, median_st)))
    return rimes


def _continuous(pitch_st: NDArray[np.float64], median_st: float) -> NDArray[np.float64]:
    """Keep the main smooth stretch, and the others that a voice could have reached from it."""
    known = np.flatnonzero(~np.isnan(pitch_st))
    kept = np.full(len(pitch_st), np.nan)
    breaks = np.flatnonzero((np.abs(np.diff(pitch_st[known])) > LEAP_ST) | (np.diff(known) > 1))
    runs = [run for run in np.split(known, breaks + 1) if len(run) >= 3]
    runs.sort(key=lambda run: -len(run) / (3 + abs(pitch_st[run[len(run) // 2]] - median_st)))
    for run in runs:
        held = np.flatnonzero(~np.isnan(kept))
        if len(held):
            gaps = np.abs(held[:, None] - run[[0, -1]])
            near, edge = divmod(int(gaps.argmin()), 2)
            leap = abs(kept[held[near]] - pitch_st[run[-edge]])
            if leap > min(LEAP_ST + 0.5 * gaps.min(), 8):
                continue
        kept[run] = pitch_st[run]
    return kept
