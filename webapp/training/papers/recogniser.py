"""Xu's networks, fitted to the syllables of natural words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES
from webapp.scoring.contours import rimes_of
from webapp.scoring.papers import xu
from webapp.scoring.papers.pitch_range import pitch_range
from webapp.training.papers.sampling import across_speakers
from webapp.training.utterance import Utterance

# Clips of each sequence of tones, by its length: lone syllables and words get equal shares.
CLIPS = {1: 400, 2: 50}
HIDDEN_UNITS = 10  # On speakers left out of training, words need more than the paper's six.


def full_tone_tokens(
    utterances: Sequence[Utterance], rng: np.random.Generator
) -> tuple[Doubles, NDArray[np.int_]]:
    """Inputs shaped (2, tokens, points), without and with a profile, and each token's tone."""
    by_tones = defaultdict(list)
    for utterance in utterances:
        if len(utterance.tones) in CLIPS and set(utterance.tones) <= set(FULL_TONES):
            by_tones[utterance.tones].append(utterance)
    inputs = [np.empty((2, 0, xu.INPUTS))]
    tones: list[int] = []
    for sequence, stock in by_tones.items():
        for utterance in across_speakers(stock, CLIPS[len(sequence)], rng):
            rimes = rimes_of(utterance.track, utterance.spans)
            voices = pitch_range(rimes, None)[0], utterance.voice
            inputs.append(np.array([xu.inputs_of(rimes, voice) for voice in voices]))
            tones += sequence
    return np.concatenate(inputs, axis=1), np.array(tones)


def fit_recogniser(
    inputs: Doubles, tones: NDArray[np.int_], rng: np.random.Generator, units: int = HIDDEN_UNITS
) -> dict[str, Floats]:
    """The weights of the two networks."""
    networks = [vars(xu.fit_network(each, tones, rng, units=units)) for each in inputs]
    return {part: np.array([n[part] for n in networks], np.float32) for part in networks[0]}
