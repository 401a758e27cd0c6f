"""The learner's own voice, saying it right."""

import numpy as np

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import track_pitch
from webapp.audio.resynthesis import resynthesise
from webapp.scoring.result import Result


def corrected(samples: Floats, result: Result) -> Floats:
    """The scored recording with each rime at the target's pitch and length."""
    track = track_pitch(samples)
    source: list[float] = []
    pitch_st: list[float] = []
    done = 0
    for syllable in result.syllables:
        said, target = syllable.contour, syllable.target
        start, end = round(said.start_s / HOP_S), round(said.end_s / HOP_S) + 1
        frames = round((target.end_s - target.start_s) / HOP_S) + 1
        shape = result.scale.semitones(np.array(target.levels, dtype=float))
        glide = np.linspace(pitch_st[-1] if pitch_st else shape[0], shape[0], start - done)
        source += [*range(done, start), *np.linspace(start, end - 1, frames)]
        pitch_st += [
            *np.where(track.voiced[done:start], glide, np.nan),
            *np.interp(np.linspace(0, 1, frames), np.linspace(0, 1, len(shape)), shape),
        ]
        done = end
    source += range(done, len(track.f0_hz))
    pitch_st += list(np.where(track.voiced[done:], pitch_st[-1], np.nan))
    return resynthesise(samples, track, source, pitch_st)
