"""Training for the methods in `webapp.scoring.papers`."""

import logging
from collections.abc import Sequence

import numpy as np

from webapp.scoring.papers import tang_yin
from webapp.scoring.store import ModelStore
from webapp.training.papers.graders import can_be_fitted, fit_mixtures, fit_perceptron, for_classes
from webapp.training.papers.neutrals import neutral_tokens
from webapp.training.papers.recogniser import fit_recogniser, full_tone_tokens
from webapp.training.utterance import Utterance

log = logging.getLogger(__name__)


def train_paper_models(
    utterances: Sequence[Utterance], models: ModelStore, rng: np.random.Generator
) -> None:
    """Add both papers' models to a store that already has the aligner and the melodies.

    A corpus without the speech that a method learns from gets a warning, and no model for it.
    """
    inputs, tones = full_tone_tokens(utterances, rng)
    if len(tones):
        models.save("xu", fit_recogniser(inputs, tones, rng))
    else:
        log.warning("No syllables or words with known full tones: Xu's method is not trained.")
    tokens = neutral_tokens(utterances, models, rng)
    if can_be_fitted(tokens):
        models.save(tang_yin.GMM.name, for_classes(fit_mixtures, tokens, rng))
        models.save(tang_yin.MLP.name, for_classes(fit_perceptron, tokens, rng))
    else:
        log.warning("Too few words of two full tones: Tang and Yin's methods are not trained.")
