"""Normalised autocorrelation at lags a quarter of a semitone apart, from 50 to 1,100 Hz.

It departs from Boersma's (1993) in three ways. The spectrum is partly flattened first, so that one
formant or a rumble cannot dominate. Each lag listens only to its own first harmonics, which keeps
a fast glide periodic. And fixed lags make the whole transform one matrix product.
"""

import numpy as np
from numpy.typing import NDArray

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP, decibels, power_spectra

FLOOR_HZ = 50.0
CEILING_HZ = 1100.0
STEP_ST = 0.25
WINDOW_S = 0.05
HARMONICS = 5.0
FLATTENING = 0.25

GRID_HZ = FLOOR_HZ * 2 ** (
    np.arange(-2 * STEP_ST, 12 * np.log2(CEILING_HZ / FLOOR_HZ) + 3 * STEP_ST, STEP_ST) / 12
)

# The work is done at half the sample rate, on the band below 2.5 kHz.
_RATE = SAMPLE_RATE // 2
_SIZE = 576
_HZ = np.arange(180)[:, None] * _RATE / _SIZE

_taps = np.sinc(np.arange(-7, 8) / 2) * np.hamming(15)
_LOW_PASS = (_taps / _taps.sum()).astype(np.float32)
_HIGH_PASS = (1 - np.exp(-((_HZ[:, 0] / (0.7 * FLOOR_HZ)) ** 4))).astype(np.float32)

_hann = np.hanning(round(WINDOW_S * _RATE))
_WINDOW = (_hann * np.sqrt(2 / _SIZE / (_hann @ _hann))).astype(np.float32)
_overlap = np.correlate(_hann, _hann, "full")[len(_hann) - 1 :]
_taper = np.interp(_RATE / GRID_HZ, np.arange(len(_overlap)), _overlap / _overlap[0])

_bands = np.exp(-0.5 * ((_HZ - np.arange(0, 2600, 150)) / 200) ** 2)
_TO_BANDS = (_bands / _bands.sum(0)).astype(np.float32)
_FROM_BANDS = (_bands.T / _bands.sum(1)).astype(np.float32)

_LISTENING = (1 / (1 + (_HZ / np.maximum(HARMONICS * GRID_HZ, 700)) ** 4)).astype(np.float32)
_COSINES = (_LISTENING * np.cos(2 * np.pi * _HZ / GRID_HZ) / _taper).astype(np.float32)


def voice_spectra(samples: Floats) -> tuple[Floats, Floats]:
    """Each frame's flattened power spectrum, and its level in dB relative to full scale."""
    centred = np.append(samples, np.float32(0)) - samples.sum() / max(len(samples), 1)
    halved = np.convolve(centred, _LOW_PASS)[7 : 7 + len(samples) // 2 * 2 : 2].astype(np.float32)
    power = power_spectra(halved, _WINDOW, hop=HOP // 2, size=_SIZE, bins=len(_HZ))
    power *= _HIGH_PASS
    level_db = decibels(power.sum(1))
    envelope = power @ _TO_BANDS
    envelope += 1e-3 * envelope.max(1, keepdims=True) + 1e-14
    power *= envelope**-FLATTENING @ _FROM_BANDS
    return power, level_db


def periodicity(spectra: Floats, columns: NDArray[np.int_] | slice = slice(None)) -> Floats:
    """How periodic each frame is at these columns of `GRID_HZ`: 1 for perfectly."""
    return np.asarray(
        (spectra @ _COSINES[:, columns]) / (spectra @ _LISTENING[:, columns] + np.float32(1e-12))
    )
