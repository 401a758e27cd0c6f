"""Praat's pitch, as an independent judge of ours. scripts/ uses this too."""

import numpy as np
import parselmouth

from webapp.audio import SAMPLE_RATE
from webapp.audio.autocorrelation import CEILING_HZ, FLOOR_HZ
from webapp.audio.frames import HOP, HOP_S

HALF_WINDOW = 3 * HOP


def praat_pitch(sound):
    return sound.to_pitch_ac(time_step=HOP_S, pitch_floor=FLOOR_HZ, pitch_ceiling=CEILING_HZ)


def praat_f0_hz(samples):
    """On our frames, NaN where unvoiced. Silence is added, since Praat skips the ends."""
    padded = np.pad(samples.astype(float), HALF_WINDOW)
    pitch = praat_pitch(parselmouth.Sound(padded, SAMPLE_RATE))
    times_s = (np.arange(0, len(samples) + 1, HOP) + HALF_WINDOW) / SAMPLE_RATE
    nearest = np.round((times_s - pitch.x1) / HOP_S).astype(int)
    f0_hz = pitch.selected_array["frequency"].take(nearest, mode="clip")
    return np.where(f0_hz > 0, f0_hz, np.nan)
