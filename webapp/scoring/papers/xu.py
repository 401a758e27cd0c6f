"""Xu's tone recogniser: the pitch at N points of a syllable in, one of the four tones out.

The paper feeds hertz, corrected by hand, from lone syllables. The scorer feeds semitones about
the middle of the voice, uncorrected, from each syllable of a word. It has one network for a voice
profile and one for the recording's own range. The functions that fit a network take either unit.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.contours import Rime
from webapp.scoring.judgement import Judgement
from webapp.scoring.papers.perceptron import Perceptron, fit_perceptron
from webapp.scoring.papers.pitch_range import pitch_range, voiced_contour
from webapp.scoring.segmentation import Segmented
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

# The sizes that the paper holds fixed in its sweeps.
INPUTS = 10
HIDDEN_UNITS = 6


def midpoints(contour: Doubles, count: int = INPUTS) -> Doubles:
    """The contour's value in the middle of each of `count` equal segments."""
    middles = (np.arange(count) + 0.5) / count * (len(contour) - 1)
    return np.asarray(np.interp(middles, np.arange(len(contour)), contour))


def inputs_of(rimes: Sequence[Rime], voice: VoiceProfile, count: int = INPUTS) -> Doubles:
    """A row of midpoints for each syllable, in semitones about the middle of the voice."""
    return np.array([midpoints(voiced_contour(r, voice), count) for r in rimes]) - voice.centre_st


def fit_network(
    inputs: Doubles, tones: ArrayLike, rng: np.random.Generator, *, units: int = HIDDEN_UNITS
) -> Perceptron:
    """A network with an output for each of tones 1 to 4, from a row of inputs for each token."""
    if not len(inputs) or not np.isin(tones, FULL_TONES).all() or not np.isfinite(inputs).all():
        raise ValueError("Xu's network needs tokens, each with finite inputs and a tone of 1 to 4.")
    return fit_perceptron(inputs, np.equal.outer(tones, FULL_TONES).astype(float), units, rng)


def recognised(outputs: Doubles) -> list[int]:
    """The tone of each row's largest output."""
    return [FULL_TONES[column] for column in outputs.argmax(1)]


def judge(
    segmented: Segmented, target: Target, profile: VoiceProfile | None, models: ModelStore
) -> list[Judgement]:
    """Correct if the tone recognised is one that passes, and otherwise wrong.

    There is no output for the neutral tone, so a syllable that must be neutral is always wrong,
    with a confidence of 0.
    """
    voice, profiled = pitch_range(segmented.rimes, profile)
    network = Perceptron(**{name: both[int(profiled)] for name, both in models["xu"].items()})
    outputs = network(inputs_of(segmented.rimes, voice, network.hidden.shape[1] - 1))
    heard = recognised(outputs)
    judgements = []
    for tone, row, syllable in zip(heard, outputs, target.given(heard).syllables, strict=True):
        sureness = float(row.max().clip(0, 1)) * (syllable.accepted != {NEUTRAL})
        judgements.append(
            Judgement(tone, "correct" if tone in syllable.accepted else "wrong", sureness)
        )
    return judgements
