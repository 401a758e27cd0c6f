"""The mel spectrum, which tells speech sounds apart."""

import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP, decibels, power_spectra

BANDS = 32
_SIZE = 512
_BINS = _SIZE // 2 + 1
_WINDOW = (np.hanning(_SIZE) / (_SIZE / 4)).astype(np.float32)


def _filters() -> Floats:
    mel = np.log1p(np.linspace(0, SAMPLE_RATE / 2, _BINS) / 700)
    centres, width = np.linspace(np.log1p(120 / 700), np.log1p(7000 / 700), BANDS, retstep=True)
    return np.maximum(1 - np.abs(mel[:, None] - centres) / width, 0).astype(np.float32)


_FILTERS = _filters()


def mel_spectrum(samples: Floats) -> Floats:
    """Levels in dB, shaped (steps, BANDS). Step i covers frames 2i and 2i + 1, 20 ms in all."""
    late = np.append(samples[HOP // 2 :], np.zeros(HOP // 2, np.float32))
    return decibels(power_spectra(late, _WINDOW, hop=2 * HOP, size=_SIZE, bins=_BINS) @ _FILTERS)
