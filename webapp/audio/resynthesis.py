"""Change the pitch and timing of speech and keep the voice: pitch-synchronous overlap-add."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import uniform_filter1d

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP
from webapp.audio.pitch import PitchTrack, to_hz

Doubles = NDArray[np.float64]


def stretched(values: NDArray[np.number], count: int) -> Doubles:
    """The same curve at `count` evenly spaced points."""
    return np.asarray(
        np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(values)), values), float
    )


def resynthesise(
    samples: Floats,
    track: PitchTrack,
    source_frame: ArrayLike,
    pitch_st: ArrayLike,
    gain_db: ArrayLike = 0.0,
) -> Floats:
    """Speech whose frame i sounds like `source_frame[i]` of `samples`, at `pitch_st[i]`.

    `source_frame` may be fractional. Where `pitch_st` is NaN, the sound keeps the pitch that it
    has, or its lack of one: use that for consonants and pauses. `gain_db` too may have a value
    for each frame.
    """
    source = np.asarray(source_frame, dtype=np.float64)
    wanted_st = np.asarray(pitch_st, dtype=np.float64)
    own_st = track.bridged_st()
    marks = _pulses(samples, track, own_st)
    kept = np.isnan(wanted_st)
    wanted_hz = to_hz(np.where(kept, np.interp(source, np.arange(len(own_st)), own_st), wanted_st))

    length = (len(source) - 1) * HOP
    grid = np.arange(len(source)) * float(HOP)
    cycles = _cycles(wanted_hz)
    placed = np.append(np.interp(np.arange(cycles[-1]), cycles, grid), length).round().astype(int)
    wanted = np.interp(placed, grid, source * HOP)
    nearest = np.interp(wanted, marks, np.arange(len(marks))).round().astype(int)
    frame = (placed / HOP).round().astype(int)
    source_voiced = track.voiced[np.clip(source.round().astype(int), 0, len(own_st) - 1)]
    # Noise is copied from where it lies, off the beat, or repeating it would give it a pitch.
    noisy = (kept & ~source_voiced)[frame]
    stretched = np.abs(np.gradient(source) - 1)[frame] > 0.05
    scatter = np.random.default_rng(0).uniform(-60, 60, len(placed)) * stretched
    taken = np.where(noisy, wanted + scatter, marks[nearest]).round().astype(int)
    reach = np.where(noisy, length, np.gradient(marks)[nearest])
    gain = 10 ** (uniform_filter1d(np.zeros(len(source)) + np.asarray(gain_db), 3) / 20)
    made = _overlap_add(samples, placed, taken, reach)
    made *= np.interp(np.arange(length), grid, gain)
    return made


def _cycles(f0_hz: Doubles) -> Doubles:
    """Cycles completed at each frame."""
    return np.asarray(np.append(0, np.cumsum(f0_hz[1:] + f0_hz[:-1])) * HOP / SAMPLE_RATE / 2)


def _pulses(samples: Floats, track: PitchTrack, own_st: Doubles) -> Doubles:
    """Sample positions one period apart that sit on the bursts of energy."""
    grid = np.arange(len(own_st)) * float(HOP)
    cycles = _cycles(to_hz(own_st))
    length = (len(grid) - 1) * HOP
    phase = (np.interp(np.arange(length), grid, cycles) % 1 * 2 * np.pi).astype(np.float32)
    carrier = np.cos(phase) - 1j * np.sin(phase)

    def phasor(signal: Floats) -> NDArray[np.complex128]:
        blocks = (signal[:length] * carrier).reshape(-1, HOP).sum(1)
        at_frames = np.convolve(blocks.astype(np.complex128), [1, 1])
        return np.asarray(uniform_filter1d(at_frames, 3), dtype=np.complex128)

    # The fundamental's phase is steady from cycle to cycle; the energy says where in the cycle
    # the pulse is.
    fundamental = np.unwrap(np.angle(phasor(samples)))
    lead = phasor(samples**2) * np.exp(-1j * fundamental) * track.voiced
    offset = np.unwrap(np.angle(uniform_filter1d(lead, 25) + 1e-3 * lead.sum()))
    locked = np.maximum.accumulate(cycles + (fundamental + offset) / (2 * np.pi))
    whole = np.arange(np.floor(locked[0]), np.ceil(locked[-1]) + 2)
    return np.asarray(np.interp(whole, locked, grid))


def _overlap_add(
    samples: Floats, placed: NDArray[np.int_], taken: NDArray[np.int_], reach: Doubles
) -> Floats:
    """Fill each gap between placed pulses with the end of one grain and the start of the next."""
    gaps = np.diff(placed)
    grain = np.repeat(np.arange(len(gaps)), gaps)
    since = np.arange(placed[-1]) - placed[grain]

    def half(index: NDArray[np.int_], offset: NDArray[np.int_]) -> Floats:
        width = np.maximum(np.minimum(gaps[grain], reach[index]), 1)
        angle = np.minimum(np.abs(offset) / width, 1).astype(np.float32) * np.float32(np.pi)
        faded: Floats = samples.take(taken[index] + offset, mode="clip") * (1 + np.cos(angle)) / 2
        return faded

    return half(grain, since) + half(grain + 1, since - gaps[grain])
