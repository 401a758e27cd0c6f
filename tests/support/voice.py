"""A synthetic speaker, so that the scorer can be tested without the corpus."""

import numpy as np
from scipy.signal import lfilter

from webapp.audio import SAMPLE_RATE
from webapp.scoring.voice import VoiceProfile

TONES = {1: (5, 5), 2: (3, 2.8, 3.6, 5), 3: (2.5, 1.5, 1, 1.5, 3), 4: (5, 4.8, 3, 1)}
FORMANTS_HZ = ((850, 90), (1300, 110), (2800, 170), (3800, 250))


def syllable(levels, seconds=0.36, gain=1.0, voice=VoiceProfile(9, 11)):  # noqa: B008
    """A "da" whose pitch passes through these Chao levels."""
    count = round(seconds * SAMPLE_RATE)
    f0_hz = voice.hz(np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(levels)), levels))
    phase = 2 * np.pi * np.cumsum(f0_hz) / SAMPLE_RATE
    sound = sum(np.sin(k * phase) / k * (k * f0_hz < 7000) for k in range(1, 60))
    sound[:160] = np.random.default_rng(0).normal(0, 0.5, 160)
    for hz, width in FORMANTS_HZ:
        radius = np.exp(-np.pi * width / SAMPLE_RATE)
        poles = [1, -2 * radius * np.cos(2 * np.pi * hz / SAMPLE_RATE), radius**2]
        sound = lfilter([sum(poles)], poles, sound)
    steps = np.arange(count)
    envelope = np.minimum(np.minimum(steps / 300, 1), (count - steps) / 900)
    return gain * 0.3 * envelope * sound / np.abs(sound).max()


def said(*syllables, margin_s=0.25):
    """Syllables with a closure between them, over faint hiss."""
    closure, margin = np.zeros(SAMPLE_RATE // 16), np.zeros(round(margin_s * SAMPLE_RATE))
    speech = np.concatenate([part for each in syllables for part in (closure, each)][1:])
    samples = np.concatenate([margin, speech, margin])
    return (samples + np.random.default_rng(1).normal(0, 2e-4, len(samples))).astype(np.float32)
