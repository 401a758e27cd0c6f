"""Play with pitch alone, on a long "aah": no word, so no tone to score.

High and low are measured from the player's own easy note, in real semitones.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import to_semitones, track_pitch
from webapp.messages import N_
from webapp.scoring.contours import FADE_DB
from webapp.scoring.result import Contour
from webapp.scoring.segmentation import QUIET_DB

SOUND_S = 0.8
SHORTEST_S = 0.08
HELD_S = 0.4
STEADY_ST = 2.0
HIGH_ST = 2.0
LOW_ST = 1.5  # An easy note lies nearer the bottom of a voice than the top.
GLIDE_ST = 3.0


@dataclass(frozen=True)
class PitchExercise:
    """What to do, for the adult; its picture; and the Chao levels at its start and end."""

    caption: str
    picture: str
    levels: tuple[float, float]

    @property
    def like_tone(self) -> int:
        """The tone whose scenery suits it: the level road, the hill or the slide."""
        start, end = self.levels
        return 1 if start == end else 2 if start < end else 4

    @property
    def melody(self) -> tuple[Contour, ...]:
        """The path to follow."""
        return (Contour.of(0, SOUND_S, np.linspace(*self.levels, 11)),)


EASY_NOTE = "hold"
SOUNDS = {
    EASY_NOTE: PitchExercise(N_("Sing a long, easy “aah”"), "musical-notes", (3, 3)),
    "high": PitchExercise(N_("High, like a chick"), "baby-chick", (4.5, 4.5)),
    "low": PitchExercise(N_("Low, like a bear"), "bear", (1.8, 1.8)),
    "up": PitchExercise(N_("Up, like a rocket"), "rocket", (2, 4.8)),
    "down": PitchExercise(N_("Down the slide"), "playground-slide", (4.8, 1.8)),
}


def sung_pitch(samples: Floats) -> NDArray[np.float64] | None:
    """Semitones in each frame that is clearly voiced, or None if there are too few."""
    if len(samples) < SHORTEST_S * SAMPLE_RATE:
        return None
    track = track_pitch(samples)
    clear = track.voiced & (track.level_db > max(track.level_db.max() - FADE_DB, QUIET_DB))
    return to_semitones(track.f0_hz[clear]) if clear.sum() * HOP_S >= SHORTEST_S else None


def share_done(name: str, pitch_st: NDArray[np.float64], easy_st: float) -> float:
    """How far the voice went towards what the sound asks for: 1 or more is all the way."""
    start_st, *_, end_st = map(np.median, np.array_split(pitch_st, 5))
    middle_st = np.median(pitch_st)
    held = len(pitch_st) * HOP_S / HELD_S
    shares = {
        EASY_NOTE: min(held, 2 - abs(end_st - start_st) / STEADY_ST),
        "high": (middle_st - easy_st) / HIGH_ST,
        "low": (easy_st - middle_st) / LOW_ST,
        "up": (end_st - start_st) / GLIDE_ST,
        "down": (start_st - end_st) / GLIDE_ST,
    }
    return float(shares[name])
