"""Pitch from 50 to 1,100 Hz: autocorrelation candidates, then the cheapest path through them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from webapp.audio import Floats
from webapp.audio.autocorrelation import GRID_HZ, STEP_ST, periodicity, voice_spectra
from webapp.audio.frames import HOP_S

__all__ = ["HOP_S", "PitchTrack", "to_hz", "to_semitones", "track_pitch", "track_spectra"]

CANDIDATES = 4
VOICING_THRESHOLD = 0.43
SILENCE_DB = -32.0
OCTAVE_COST = 0.055
JUMP_COST_PER_OCTAVE = 1.0
VOICING_CHANGE_COST = 0.3
USUAL_OCTAVES = 0.6
STRANGENESS_COST = 1.5
DEEP_ST = 5.0
DEPTH_COST = 0.6

# Where a stretch starts and ends, in seconds, and by how many octaves to raise it.
OctaveCorrection = tuple[float, float, int]


def to_semitones(f0_hz: ArrayLike) -> NDArray[np.float64]:
    """Semitones above 100 Hz."""
    return 12 * np.log2(np.asarray(f0_hz, dtype=np.float64) / 100)


def to_hz(semitones: ArrayLike) -> NDArray[np.float64]:
    """The inverse of `to_semitones`."""
    return 100 * np.exp2(np.asarray(semitones, dtype=np.float64) / 12)


GRID_ST = to_semitones(GRID_HZ)


@dataclass(frozen=True)
class PitchTrack:
    """One value every `HOP_S`; frame i is centred on i * HOP_S.

    `f0_hz` is NaN where unvoiced. `strength` (0 to 1) is the periodicity of the chosen pitch, or
    of the best candidate where unvoiced. `level_db` is the level of the voice band relative to
    full scale. `spectra` are what `periodicity` reads.
    """

    f0_hz: Floats
    strength: Floats
    level_db: Floats
    spectra: Floats

    @property
    def voiced(self) -> NDArray[np.bool_]:
        """Which frames have a pitch."""
        return ~np.isnan(self.f0_hz)

    def bridged_st(self) -> NDArray[np.float64]:
        """Semitones in every frame, interpolated across gaps; 0 if nothing is voiced."""
        known = np.flatnonzero(self.voiced)
        if not len(known):
            return np.zeros(len(self.f0_hz))
        return np.interp(np.arange(len(self.f0_hz)), known, to_semitones(self.f0_hz[known]))

    def median_st(self) -> float:
        """The median pitch, with loud frames counting for more; 0 if nothing is voiced."""
        voiced = self.voiced
        if not voiced.any():
            return 0.0
        return _weighted_median(
            to_semitones(self.f0_hz[voiced]), 10 ** (self.level_db[voiced] / 40)
        )

    def cut(self, start: int, end: int) -> PitchTrack:
        """The frames from `start` up to `end`."""
        return PitchTrack(*(values[start:end] for values in vars(self).values()))

    def corrected(self, octaves: Iterable[OctaveCorrection]) -> PitchTrack:
        """This track, with stretches that were halved or doubled put right."""
        f0_hz = self.f0_hz.copy()
        times_s = np.arange(len(f0_hz)) * HOP_S
        for start_s, end_s, octaves_up in octaves:
            f0_hz[(times_s >= start_s) & (times_s <= end_s)] *= 2.0**octaves_up
        return replace(self, f0_hz=f0_hz)

    def within(self, kept: NDArray[np.bool_]) -> PitchTrack:
        """This track, unvoiced outside the `kept` frames."""
        return replace(self, f0_hz=np.where(kept, self.f0_hz, np.float32(np.nan)))


def track_pitch(samples: Floats) -> PitchTrack:
    """Track the pitch of the loudest voice. Frames far below its level count as unvoiced."""
    return track_spectra(*voice_spectra(samples))


def track_spectra(spectra: Floats, level_db: Floats) -> PitchTrack:
    """The same, from what `voice_spectra` gives."""
    pitch_st, strength = _candidates(periodicity(spectra))
    height = np.minimum(strength, 1)
    # The window holds few long periods, so noise makes tall peaks there by chance.
    height -= (1 - height) * DEPTH_COST * np.clip((DEEP_ST - pitch_st) / 12, 0, 1)
    # A weak candidate far from the voice's usual pitch is a ringing formant or another talker.
    sure = np.maximum(height[:, 0], 0) ** 6 * 10 ** (level_db / 40)
    offset = (pitch_st - _weighted_median(pitch_st[:, 0], sure)) / 12
    strangeness = STRANGENESS_COST * np.clip(np.abs(offset) - USUAL_OCTAVES, 0, 1)
    merit = height + OCTAVE_COST * offset - (1 - height) * strangeness
    faintness = np.clip((SILENCE_DB - (level_db - level_db.max())) / 20, 0, 1) + (level_db < -90)
    unvoiced = VOICING_THRESHOLD + faintness
    choice = _cheapest_path(pitch_st, 3 - np.column_stack([merit, unvoiced]))
    voiced = choice < CANDIDATES
    chosen = np.arange(len(choice)), np.where(voiced, choice, 0)
    f0_hz = np.where(voiced, to_hz(pitch_st[chosen]), np.nan).astype(np.float32)
    return PitchTrack(f0_hz, np.clip(strength[chosen], 0, 1), level_db, spectra)


def _weighted_median(values: NDArray[np.floating], weights: NDArray[np.floating]) -> float:
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    return float(values[order[running.searchsorted(running[-1] / 2)]])


def _candidates(periodic: Floats) -> tuple[Floats, Floats]:
    """Each frame's best peaks, refined by a parabola: semitones and heights (-1 for none)."""
    inner = periodic[:, 1:-1]
    is_peak = (inner > periodic[:, :-2]) & (inner >= periodic[:, 2:])
    # Every multiple of a period is a peak too: favour the shortest, or they crowd it out.
    favour = (1 + OCTAVE_COST * (GRID_ST[1:-1] - GRID_ST[0]) / 12).astype(np.float32)
    ranking = (np.minimum(inner, 1) + favour) * is_peak
    rows = np.arange(len(inner))
    best = np.empty((len(inner), CANDIDATES), np.intp)
    found = np.empty(best.shape, bool)
    for rank in range(CANDIDATES):
        best[:, rank] = column = ranking.argmax(1)
        found[:, rank] = ranking[rows, column] > 0
        ranking[rows, column] = 0
    before, peak, after = (periodic[rows[:, None], best + step] for step in range(3))
    shift = np.clip((after - before) / (2 * (2 * peak - before - after) + 1e-9), -0.5, 0.5)
    height = np.where(found, peak + shift * (after - before) / 4, np.float32(-1))
    return (GRID_ST[best + 1] + shift * STEP_ST).astype(np.float32), height


def _cheapest_path(pitch_st: Floats, cost: NDArray[np.floating]) -> NDArray[np.intp]:
    """The best state in each frame, as a shortest path; the last state is "unvoiced"."""
    frames, states = cost.shape
    steps = np.full((frames - 1, states, states), VOICING_CHANGE_COST)
    leaps = np.abs(pitch_st[1:, None, :] - pitch_st[:-1, :, None])
    steps[:, :-1, :-1] = JUMP_COST_PER_OCTAVE / 12 * leaps
    steps[:, -1, -1] = 0
    steps += cost[1:, None, :]
    nodes = np.arange(frames * states, dtype=np.int32).reshape(frames, states)
    origin = nodes.size
    first_edges = np.minimum(np.arange(origin + 2, dtype=np.int32) * states, steps.size)
    first_edges[-1] += states
    heads = np.append(np.repeat(nodes[1:], states, axis=0), nodes[0])
    graph = csr_array((np.append(steps, cost[0]), heads, first_edges), (origin + 1, origin + 1))
    totals, previous = dijkstra(graph, indices=origin, return_predecessors=True)
    path = [int(nodes[-1, totals[nodes[-1]].argmin()])]
    for _ in range(frames - 1):
        path.append(previous.item(path[-1]))
    return np.asarray(np.array(path[::-1]) % states)
