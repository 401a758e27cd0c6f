"""Short-time power spectra on the one time grid that every measurement shares."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from webapp.audio import SAMPLE_RATE, Floats

HOP_S = 0.01
HOP = round(HOP_S * SAMPLE_RATE)


def power_spectra(samples: Floats, window: Floats, *, hop: int, size: int, bins: int) -> Floats:
    """The first `bins` bins of each frame's `size`-point spectrum, shaped (frames, bins).

    Frame i is centred on sample i * hop, and silence is assumed beyond both ends.
    """
    count = len(samples) // hop + 1
    half = len(window) // 2
    padded = np.zeros(len(samples) + len(window) + hop, np.float32)
    padded[half : half + len(samples)] = samples
    frames = np.zeros((count, size), np.float32)
    views = sliding_window_view(padded, len(window))[::hop][:count]
    np.multiply(views, window, out=frames[:, : len(window)])
    spectra = rfft(frames, overwrite_x=True)[:, :bins]
    power: Floats = spectra.real**2 + spectra.imag**2
    return power


def decibels(power: Floats) -> Floats:
    """Power as a level, never below -120 dB."""
    return np.asarray((10 * np.log10(power + 1e-12)).astype(np.float32, copy=False))
