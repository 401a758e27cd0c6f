"""The vocoder's frames, measured from a recording.

The envelope is CheapTrick's (Morise, 2015): a window three periods long, and smoothing as wide as
the gaps between harmonics, leave a spectrum that hardly depends on the pitch.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft, rfft

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP, decibels
from webapp.synthesis.vocoder import (
    BIN_HZ,
    ENVELOPE_HZ,
    PERIODICITY_HZ,
    SIZE,
    Frames,
    interpolation,
)

LOWEST_HZ = 3 * SAMPLE_RATE / SIZE  # Three periods must fit the window.
UNVOICED_HZ = 350  # Gives a window short enough for a burst.
RECOVERY = -0.15  # The paper's q1, which gives back the detail that smoothing takes.
# A tracked period is this many samples out at most, which at 4 kHz is most of a cycle.
LAG_ERRORS = np.linspace(-2.5, 2.5, 21)

_TO_ENVELOPE = interpolation(ENVELOPE_HZ, BIN_HZ)
_TO_BANDS = interpolation(BIN_HZ, PERIODICITY_HZ).T
_DELAYS = np.exp(2j * np.pi * np.outer(LAG_ERRORS, BIN_HZ / SAMPLE_RATE)).astype(np.complex64)


def analyse(samples: Floats, f0_hz: Floats, voiced: NDArray[np.bool_]) -> Frames:
    """A frame for each value of `f0_hz`, which has one in unvoiced frames too."""
    window_hz = np.where(voiced, np.maximum(f0_hz, LOWEST_HZ), UNVOICED_HZ).astype(np.float32)
    centres = np.arange(len(f0_hz)) * HOP
    periods = SAMPLE_RATE / window_hz
    envelope_db = _envelope_db(np.abs(_spectra(samples, centres, 3 * periods)) ** 2, window_hz)
    lags = periods.round().astype(int)
    early, late = (
        _spectra(samples, centres - lags // 2 + lag, 2 * periods) * 10 ** (-envelope_db / 20)
        for lag in (0, lags)
    )
    return Frames(
        envelope_db @ _TO_ENVELOPE, _likeness(early, late), voiced.astype(np.float32), f0_hz
    )


def _spectra(samples: Floats, centres: NDArray[np.int_], widths: Floats) -> NDArray[np.complex64]:
    """Spectra through Hann windows of these widths, scaled as power densities."""
    offsets = np.arange(SIZE) - SIZE // 2
    angles = np.clip(offsets.astype(np.float32) / widths[:, None], -0.5, 0.5) * np.float32(np.pi)
    windows = np.cos(angles) ** 2
    windows /= np.linalg.norm(windows, axis=1, keepdims=True)
    return np.asarray(rfft(samples.take(centres[:, None] + offsets, mode="clip") * windows))


def _envelope_db(power: Floats, f0_hz: Floats) -> Floats:
    # Nothing sounds below the first harmonic, but a lower voice will need an envelope there.
    first = (f0_hz / BIN_HZ[1]).round().astype(int)[:, None]
    power = np.take_along_axis(power, np.maximum(np.arange(len(BIN_HZ)), first), axis=1)
    cycles = f0_hz[:, None] * np.abs(np.fft.fftfreq(SIZE, SAMPLE_RATE / SIZE))
    smoothed = rfft(irfft(power.astype(np.float64)) * np.sinc(2 * cycles / 3)).real
    lifter = np.sinc(cycles) * (1 - 2 * RECOVERY * (1 - np.cos(2 * np.pi * cycles)))
    level_db = decibels(np.maximum(smoothed, power / 10))
    return np.asarray(rfft(irfft(level_db) * lifter).real, np.float32)


def _likeness(early: NDArray[np.complex64], late: NDArray[np.complex64]) -> Floats:
    """In each band, the correlation between one period and the next."""
    cross = late * early.conj()
    cross *= _DELAYS[(cross @ _DELAYS.T).real.argmax(1)]
    scale = np.sqrt((np.abs(early) ** 2 @ _TO_BANDS) * (np.abs(late) ** 2 @ _TO_BANDS))
    return np.asarray(cross.real @ _TO_BANDS / (scale + 1e-9), np.float32)
