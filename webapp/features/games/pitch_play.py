"""Play with pitch alone, on a long "aah": no word, so no tone to score.

High and low are measured from the player's own easy note, in real semitones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.mandarin.target import parse_target
from webapp.messages import N_
from webapp.scoring.melody import POINTS, Melody
from webapp.scoring.result import Contour
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.speech import speak_melody

SOUND_S = 0.8
# What earns three stars: about half of what speech uses, so that a small voice can reach it.
HELD_S = 0.4
STEADY_ST = 2.0
HIGH_ST = 2.0
LOW_ST = 1.5  # An easy note lies nearer the bottom of a voice than the top.
GLIDE_ST = 3.0

TYPICAL_CHILD_ST = 19.0  # 300 Hz.
VOTES = 3  # The opening note and the two glides: any one of them may be someone else's.
SAME_VOICE_ST = 3.0  # Under HIGH_ST + LOW_ST, so a low note can never pass for a high one.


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
    def is_mid_range(self) -> bool:
        """Whether its middle lies near the easy note, and so shows where that is."""
        return self.levels[0] != self.levels[1] or self.levels[0] == 3

    @property
    def melody(self) -> tuple[Contour, ...]:
        """The path to follow."""
        return (Contour.of(0, SOUND_S, np.linspace(*self.levels, 11)),)


EASY_NOTE = "hold"
# High and low come last, when the glides have shown whose voice the opening note was.
SOUNDS = {
    EASY_NOTE: PitchExercise(N_("Sing a long, easy “aah”"), "musical-notes", (3, 3)),
    "up": PitchExercise(N_("Up, like a rocket"), "rocket", (2, 4.8)),
    "down": PitchExercise(N_("Down the slide"), "playground-slide", (4.8, 1.8)),
    "high": PitchExercise(N_("High, like a chick"), "baby-chick", (4.5, 4.5)),
    "low": PitchExercise(N_("Low, like a bear"), "bear", (1.8, 1.8)),
}


def sing(name: str, voice: VoiceProfile) -> Floats:
    """The sound as the built-in voice sings it, in this range."""
    sound = SOUNDS[name]
    levels = np.linspace(*sound.levels, POINTS)
    melody = Melody((sound.like_tone,), np.array([[0, 0, SOUND_S]]), levels[None])
    return speak_melody(parse_target("a1"), melody, voice=voice).samples


def easy_note(latest_st: Sequence[float], opening_st: float | None) -> float:
    """The note from which high and low are measured.

    `latest_st` has the middle of each of the player's latest sounds and words, the newest first.
    The round's opening note stands if they agree with it. Otherwise a parent sang it, or nobody
    did, and they decide. Between two voices, the child's is the higher.
    """
    votes = list(latest_st[:VOTES])
    own_st = median_high(votes if len(votes) > 1 else [*votes, TYPICAL_CHILD_ST])
    if opening_st is not None and abs(opening_st - own_st) <= SAME_VOICE_ST:
        return opening_st
    return own_st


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
