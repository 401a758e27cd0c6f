"""Telling the child's word from an adult's prompt: by the pause between them, and by pitch."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_closing, find_objects, label

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pitch import HOP_S, PitchTrack, to_semitones, track_pitch
from webapp.features.clinic.tables import VisitToken
from webapp.server.scoring_pool import scoring_pool
from webapp.server.scoring_process import pitch_and_syllables

BELOW_PEAK_DB = 28.0
ABOVE_NOISE_DB = 10.0
NOISE_PERCENTILE = 5
PAUSE_FRAMES = 20  # Longer than a stop's closure.
VOICED_FRAMES = 4
MARGIN_S = 0.4
EXCESS_SYLLABLES = 0.6  # For each that is expected.

SAME_SPEECH = 0.8  # Cutting more than a fifth of a syllable can change the tone that is heard.

ODD_PITCH_ST = 7.0
TOKENS_FOR_A_NORM = 4

Stretch = tuple[float, float]


def utterances(samples: Floats) -> list[Stretch]:
    """Start and end of each voiced sound between pauses, with the quiet on either side of it."""
    sounds = _sounds(scoring_pool.call(track_pitch, samples), PAUSE_FRAMES)
    pauses = [(before[1] + after[0]) / 2 for before, after in pairwise(sounds)]
    bounds = [0.0, *pauses, len(samples) * 100 // SAMPLE_RATE / 100]  # Never rounded up.
    return [
        (round(max(start - MARGIN_S, bounds[i]), 2), round(min(end + MARGIN_S, bounds[i + 1]), 2))
        for i, (start, end) in enumerate(sounds)
    ]


def has_more_than(syllables: int, samples: Floats) -> bool:
    """A pause is enough. A brief break, which a third tone may have, needs the count to agree."""
    track, heard = scoring_pool.call(pitch_and_syllables, samples)
    return len(_sounds(track, PAUSE_FRAMES)) > syllables or (
        len(_sounds(track, 1)) > syllables and heard > (1 + EXCESS_SYLLABLES) * syllables
    )


def hold_same_speech(samples: Floats, one: Stretch, other: Stretch) -> bool:
    """Whether two stretches of a recording share nearly all their voiced sound."""
    times_s = np.flatnonzero(scoring_pool.call(track_pitch, samples).voiced) * HOP_S
    first, second = ((start <= times_s) & (times_s < end) for start, end in (one, other))
    return bool(np.sum(first & second) >= SAME_SPEECH * np.sum(first | second))


def odd_voices(tokens: Iterable[VisitToken]) -> set[str]:
    """The ids of tokens wholly far from the others' pitch: an adult's, or tracked an octave out."""
    pitches_st, centres_st = {}, []
    for token in tokens:
        f0_hz = [hz for syllable in token.measured for hz in syllable.f0_hz if hz > 0]
        if token.counted and f0_hz:
            pitches_st[token.id] = to_semitones(f0_hz)
            centres_st.append(token.result["scale"]["centre_st"])
    if len(pitches_st) < TOKENS_FOR_A_NORM:
        return set()
    usual_st = np.median(centres_st)  # These allow for the tones, so a run of low ones is no norm.
    return {id_ for id_, each in pitches_st.items() if np.abs(each - usual_st).min() > ODD_PITCH_ST}


def _sounds(track: PitchTrack, pause_frames: int) -> list[Stretch]:
    peak_db, noise_db = np.percentile(track.level_db, [100, NOISE_PERCENTILE])
    loud = track.level_db > max(peak_db - BELOW_PEAK_DB, noise_db + ABOVE_NOISE_DB)
    sounding = loud | binary_closing(loud, np.ones(pause_frames))
    return [
        (frames.start * HOP_S, frames.stop * HOP_S)
        for (frames,) in find_objects(label(sounding)[0])
        if np.count_nonzero((track.voiced & loud)[frames]) >= VOICED_FRAMES
    ]
