"""Samples from a spectral envelope and a pitch: a pulse for each cycle, plus shaped noise.

The design follows WORLD (Morise, Yokomori and Ozawa, 2016), with fewer numbers in a frame so that
a small network can predict them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft, rfft

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP

SIZE = 512
BIN_HZ = np.linspace(0, SAMPLE_RATE / 2, SIZE // 2 + 1)
# Evenly spaced in mels: 28 Hz apart at the bottom, and 340 Hz at the top.
ENVELOPE_HZ = 700 * np.expm1(np.linspace(0, np.log1p(BIN_HZ[-1] / 700), 64))
PERIODICITY_HZ = np.array([0, 1000, 2000, 3500, 5500, 8000.0])
# Formants move in proportion up to here. The rest stretches to fill the band.
FORMANTS_TOP_HZ = 6000
# Noise is shaped twice a frame, or a stop's burst would smear.
NOISE_HOP = HOP // 2
# Room for a pulse that falls between two samples to ring before its time.
LEAD = 24
# A gentle cut below this share of the pitch. It takes out the pulses' steady offset, and the 2 dB
# that the first harmonic gains from an envelope that stays level below it.
LOW_CUT = 0.8
# In a vowel, breath comes in a puff with each pulse. Steady noise is heard as a separate hiss.
PUFF_DEPTH = 0.8


@dataclass(frozen=True)
class Frames:
    """A sound, with a row every `HOP_S`.

    `envelope_db` is the power density at `ENVELOPE_HZ`. `voicing` (0 to 1) says whether the vocal
    folds vibrate, and `periodicity` what share of the power at `PERIODICITY_HZ` they then give.
    `f0_hz` has a value in every frame, voiced or not.
    """

    envelope_db: Floats
    periodicity: Floats
    voicing: Floats
    f0_hz: Floats


def interpolation(wanted: NDArray[np.floating], known: NDArray[np.floating]) -> Floats:
    """The matrix that takes rows of values at `known` to rows of values at `wanted`."""
    return np.array([np.interp(wanted, known, unit) for unit in np.eye(len(known))], np.float32)


def vocode(frames: Frames, *, formants: float = 1.0) -> Floats:
    """The sound of the frames, with every formant's frequency multiplied by `formants`."""
    top_hz = BIN_HZ[-1]
    source_hz = np.interp(
        BIN_HZ, [0, FORMANTS_TOP_HZ * formants, top_hz], [0, FORMANTS_TOP_HZ, top_hz]
    )
    log_gain = frames.envelope_db @ interpolation(source_hz, ENVELOPE_HZ)
    log_gain *= np.log(10) / 20
    periodic = frames.periodicity @ interpolation(BIN_HZ, PERIODICITY_HZ)
    periodic *= frames.voicing[:, None]
    times = np.arange((len(log_gain) - 1) * HOP) / HOP
    rows = np.arange(len(log_gain))
    cycles = np.cumsum(np.interp(times, rows, frames.f0_hz)) / SAMPLE_RATE
    puffs = PUFF_DEPTH * np.interp(times, rows, frames.voicing) * np.cos(2 * np.pi * (cycles - 0.1))
    noise = np.random.default_rng(0).normal(size=len(times)) * np.sqrt(1 + puffs)
    samples = _pulses(log_gain, periodic, frames, cycles)
    samples += _shaped(noise.astype(np.float32), np.exp(log_gain) * np.sqrt(1 - periodic))
    return samples


def rows_at(rows: Floats, positions: NDArray[np.floating]) -> Floats:
    """Rows interpolated at fractional positions."""
    before = np.clip(positions.astype(int), 0, len(rows) - 2)
    share = np.clip(positions - before, 0, 1).astype(np.float32)[:, None]
    between: Floats = rows[before] * (1 - share) + rows[before + 1] * share
    return between


def _pulses(
    log_gain: Floats, periodic: Floats, frames: Frames, cycles: NDArray[np.float64]
) -> Floats:
    """The minimum-phase response of the envelope, once in each voiced cycle."""
    placed = np.interp(np.arange(1, cycles[-1]), cycles, np.arange(len(cycles)))
    rows = np.arange(len(log_gain))
    placed = placed[np.interp(placed / HOP, rows, frames.voicing) > 0]
    share = np.log(rows_at(periodic, placed / HOP) + 1e-6) / 2
    cepstra = irfft(rows_at(log_gain, placed / HOP) + share)[:, : SIZE // 2]
    cepstra[:, 1:] *= 2
    delay = np.outer(placed % 1 + LEAD, 2 * np.pi * BIN_HZ / SAMPLE_RATE).astype(np.float32)
    f0_hz = np.interp(placed / HOP, rows, frames.f0_hz)[:, None]
    spectra = np.exp(rfft(cepstra, SIZE) - 1j * delay) * (BIN_HZ / (BIN_HZ - 1j * LOW_CUT * f0_hz))
    responses = irfft(spectra) * np.sqrt(SAMPLE_RATE / f0_hz)
    return _overlap_add(responses, placed.astype(int) - LEAD, len(cycles))


def _shaped(noise: Floats, gain: Floats) -> Floats:
    """White noise, filtered by each frame's gains."""
    starts = np.arange(0, len(noise) + 1, NOISE_HOP)
    pieces = np.pad(noise, NOISE_HOP)[starts[:, None] + np.arange(2 * NOISE_HOP)]
    pieces *= np.hanning(2 * NOISE_HOP + 1)[:-1]
    room = SIZE // 2 - NOISE_HOP
    spectra = rfft(np.pad(pieces, ((0, 0), (room, room)))) * rows_at(gain, starts / HOP)
    return _overlap_add(irfft(spectra), starts - SIZE // 2, len(noise))


def _overlap_add(pieces: Floats, starts: NDArray[np.int_], length: int) -> Floats:
    places = starts[:, None] + SIZE + np.arange(SIZE)
    total = np.bincount(places.ravel(), pieces.ravel(), length + SIZE)
    return total[SIZE : SIZE + length].astype(np.float32)
