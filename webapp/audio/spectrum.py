"""Mel spectra, which tell speech sounds apart."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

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


WHISPER_BANDS = 80
_WHISPER_SIZE = 400
_WHISPER_BINS = _WHISPER_SIZE // 2 + 1
_WHISPER_WINDOW = np.hanning(_WHISPER_SIZE + 1)[:-1].astype(np.float32)


def _whisper_filters() -> Floats:
    """Triangles of equal area on Slaney's mel scale: linear to 1 kHz, logarithmic above."""
    log_step = np.log(6.4) / 27
    mel = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / log_step, WHISPER_BANDS + 2)
    edges_hz = np.where(mel < 15, mel * 200 / 3, 1000 * np.exp((mel - 15) * log_step))
    hz = np.linspace(0, SAMPLE_RATE / 2, _WHISPER_BINS)
    triangles = [
        np.interp(hz, corners, (0, 2 / (corners[2] - corners[0]), 0))
        for corners in sliding_window_view(edges_hz, 3)
    ]
    return np.array(triangles, np.float32).T


_WHISPER_FILTERS = _whisper_filters()


def whisper_spectrum(samples: Floats) -> Floats:
    """Levels in dB in the bands that Whisper was trained on, shaped (frames, WHISPER_BANDS)."""
    spectra = power_spectra(
        samples, _WHISPER_WINDOW, hop=HOP, size=_WHISPER_SIZE, bins=_WHISPER_BINS
    )
    return decibels(spectra @ _WHISPER_FILTERS)
