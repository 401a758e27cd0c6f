"""The learner's own voice, saying it right."""

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import PitchTrack, track_pitch
from webapp.audio.resynthesis import Doubles, resynthesise, stretched
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.result import Contour, Result

CLEAR_STRENGTH = 0.75
CLEAR_DB = 15.0
LEAST_CLEAR_FRAMES = 4
# Loudness follows pitch, and a neutral syllable is lighter still.
DB_PER_LEVEL = 2.5
NEUTRAL_DB = -3.0
RELEASE_DB = (-1.0, -3.0, -6.0, -12.0)
MOST_GAIN_DB = 18.0


def corrected(samples: Floats, result: Result) -> Floats:
    """The scored recording with each rime at the target's pitch and length.

    A rime that was not correct is also rebuilt from its clearly voiced frames and given the
    target's rise and fall in loudness: creak or a dip would carry the old tone through.
    """
    track = track_pitch(samples)
    loudest_db = max(track.level_db[_frames(s.contour)].max() for s in result.syllables)
    parts = []
    done, last_st = 0, np.nan
    for syllable in result.syllables:
        said = _frames(syllable.contour)
        count = len(_frames(syllable.target))
        levels = stretched(np.array(syllable.target.levels, dtype=float), count)
        pitch_st = result.scale.semitones(levels)
        source, gain_db = stretched(said, count), np.zeros(count)
        if syllable.verdict != "correct":
            clear = _clear(track, said)
            source = clear[stretched(np.arange(len(clear)), count).round().astype(int)]
            goal_db = (
                loudest_db
                + DB_PER_LEVEL * (levels - 5)
                + NEUTRAL_DB * (syllable.expected == NEUTRAL)
            )
            goal_db[-len(RELEASE_DB) :] += RELEASE_DB[-count:]
            gain_db = np.minimum(goal_db - track.level_db[source], MOST_GAIN_DB)
        parts.append(_between(track, done, said[0], last_st if done else pitch_st[0], pitch_st[0]))
        parts.append(np.stack([source, pitch_st, gain_db]))
        done, last_st = said[-1] + 1, pitch_st[-1]
    parts.append(_between(track, done, len(track.f0_hz), last_st, last_st))
    if result.syllables[-1].verdict != "correct":
        parts[-1][2] = RELEASE_DB[-1]  # the old tone's echo
    made = resynthesise(samples, track, *np.hstack(parts))
    return made / max(np.abs(made).max(), np.float32(1))


def _frames(contour: Contour) -> NDArray[np.int_]:
    return np.arange(round(contour.start_s / HOP_S), round(contour.end_s / HOP_S) + 1)


def _clear(track: PitchTrack, frames: NDArray[np.int_]) -> NDArray[np.int_]:
    """The strongly voiced ones of these frames; all of them if too few are."""
    level_db = track.level_db[frames]
    clear = track.voiced[frames] & (track.strength[frames] > CLEAR_STRENGTH)
    clear &= level_db > level_db.max() - CLEAR_DB
    return frames[clear] if clear.sum() >= LEAST_CLEAR_FRAMES else frames


def _between(track: PitchTrack, start: int, end: int, from_st: float, to_st: float) -> Doubles:
    """Source, pitch and gain outside the rimes: all as it was, but that any voice glides."""
    glide = np.where(track.voiced[start:end], np.linspace(from_st, to_st, end - start), np.nan)
    return np.stack([np.arange(start, end), glide, np.zeros(end - start)])
