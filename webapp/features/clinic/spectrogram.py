"""A token's narrowband spectrogram, and the pitch track to draw over it."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import decibels, power_spectra
from webapp.audio.pitch import HOP_S, track_pitch
from webapp.features.clinic.tables import VisitToken
from webapp.features.clinic.tokens import between, judged_part

WINDOW_S = 0.04  # Parts the harmonics of any voice above about 70 Hz.
TOP_HZ = 1500
DEPTH_DB = 50
CONTEXT_S = 0.3
COLUMNS = 800
_SIZE = 4096
_TICKS_S = (0.1, 0.2, 0.5, 1, 2, 5)
_MOST_TICKS = 7


@dataclass(frozen=True)
class Spectrogram:
    """The stretch on show: what is judged, and a little on either side."""

    start_s: float
    end_s: float
    top_hz: int = TOP_HZ

    @classmethod
    def of(cls, token: VisitToken) -> Spectrogram:
        """The figure for a token as it is now trimmed."""
        end_s = min((token.end_s or token.length_s) + CONTEXT_S, token.length_s)
        return cls(max(token.start_s - CONTEXT_S, 0), end_s)

    def x(self, time_s: float) -> str:
        """How far across a time is, for SVG."""
        return f"{(time_s - self.start_s) / (self.end_s - self.start_s):.2%}"

    def y(self, hz: float) -> str:
        """How far down a frequency is, for SVG."""
        return f"{1 - hz / self.top_hz:.2%}"

    def ticks_s(self) -> list[float]:
        """Round times, away from both edges."""
        length_s = self.end_s - self.start_s
        step_s = next(step for step in _TICKS_S if length_s / step <= _MOST_TICKS)
        ticks_s = np.arange(0, self.end_s - length_s / 25, step_s).round(1).tolist()
        return [tick for tick in ticks_s if tick > self.start_s + length_s / 25]

    def png(self, samples: Floats) -> bytes:
        """Darker is louder, and frequency runs evenly from 0 to `top_hz`."""
        from PIL import Image

        shown = between(samples, self.start_s, self.end_s)
        window = np.hanning(round(WINDOW_S * SAMPLE_RATE)).astype(np.float32)
        bins = round(self.top_hz / SAMPLE_RATE * _SIZE)
        hop = len(shown) // COLUMNS + 1
        level_db = decibels(power_spectra(shown, window, hop=hop, size=_SIZE, bins=bins))
        lightness = np.clip((level_db.max() - level_db) / DEPTH_DB, 0, 1)
        file = BytesIO()
        Image.fromarray((255 * lightness.T[::-1]).astype(np.uint8)).save(file, "PNG")
        return file.getvalue()


def pitch_points(token: VisitToken, samples: Floats) -> list[tuple[float, float, float]]:
    """For each voiced frame that is judged: its time, and its hertz as tracked and as corrected."""
    part, octaves = judged_part(token, samples)
    track = track_pitch(part)
    corrected_hz = track.corrected(octaves).f0_hz
    return [
        (token.start_s + frame * HOP_S, float(track.f0_hz[frame]), float(corrected_hz[frame]))
        for frame in np.flatnonzero(track.voiced).tolist()
    ]
