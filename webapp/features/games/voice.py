"""Finding a player's voice in a recording, apart from the room and the machines in it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_propagation

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP_S
from webapp.audio.live import ABOVE_NOISE_DB
from webapp.audio.pitch import to_semitones, track_pitch
from webapp.scoring.contours import FADE_DB
from webapp.scoring.segmentation import QUIET_DB

SHORTEST_S = 0.08
ROOM_PERCENTILE = 5  # Even a long "aah" leaves this share of a recording to the room.
# The loudest moments of talk in a cafe stand 6 dB above the rest, and those of traffic 9.
ABOVE_THE_REST_DB = 9.0
# A throat wavers by more than this in pitch or in level, over the middle half of its frames.
MACHINE_ST, MACHINE_DB = 0.15, 1.5
MACHINE_S = 0.4  # A brief syllable can be that even.
LOWEST_CHILD_ST = 12.0  # 200 Hz. Mains hum and motors lie below.
LAST_FRAMES = 5


class Foreground(NamedTuple):
    """Semitones in each frame of a sound that tops the room, and whether a machine made it."""

    pitch_st: NDArray[np.float64]
    is_machine: bool


def foreground(samples: Floats) -> Foreground | None:
    """What stands out and has a pitch, or None if too little does.

    A hum that fills the recording is the room's own level. One that starts within it is known by
    its evenness, if it is also lower than a child or has not stopped by the end.
    """
    if len(samples) < SHORTEST_S * SAMPLE_RATE:
        return None
    track = track_pitch(samples)
    room_db = np.percentile(track.level_db, ROOM_PERCENTILE)
    least_db = max(track.level_db.max() - FADE_DB, room_db + ABOVE_NOISE_DB, QUIET_DB)
    clear = track.voiced & (track.level_db > least_db)
    if clear.sum() * HOP_S < SHORTEST_S:
        return None
    voice_db = np.median(track.level_db[clear])
    if voice_db - np.median(track.level_db[~clear]) < ABOVE_THE_REST_DB:
        return None
    # A stretch that never reaches the voice's usual level is somebody else's.
    clear = binary_propagation(clear & (track.level_db >= voice_db), mask=clear)
    pitch_st = to_semitones(track.f0_hz[clear])
    is_even = _spread(pitch_st) < MACHINE_ST and _spread(track.level_db[clear]) < MACHINE_DB
    is_unlike_child = np.median(pitch_st) < LOWEST_CHILD_ST or clear[-LAST_FRAMES:].any()
    is_machine = is_even and is_unlike_child and len(pitch_st) * HOP_S >= MACHINE_S
    return Foreground(pitch_st, bool(is_machine))


def _spread(values: NDArray[np.floating]) -> float:
    return float(np.ptp(np.percentile(values, [25, 75])))
