"""Fit the voice's network, and the tables that go with it. Needs the `train` extra."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.fft import dct
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.networks import Array, step_network
from webapp.scoring.phones import RIME_SOUNDS
from webapp.synthesis.network import (
    ENVELOPE,
    OUTPUTS,
    PERIODICITY,
    SPACINGS,
    UNIT_DB,
    VOICING,
    predict,
)
from webapp.synthesis.sounds import RETROFLEX, rime_contexts, sounds_of
from webapp.training.fitting import LearningLayers, batches, fit, pack
from webapp.training.voice.recordings import SpokenWord

WIDTH = 224
# A syllable in a teacher's sentence is about two thirds as long as in a word said alone.
SCALES = (0.55, 0.65, 0.75, 0.85, 1.0, 1.0, 1.2)
# Few words have erhua, or a syllable with neighbours on both sides. They are shown more often.
ERHUA_REPEATS = 5
LONG_WORD_REPEATS = 2
# The phone times are a frame or three out, and averaging over that blurs every consonant. So each
# predicted frame is compared with the best recorded frame this near, along a smooth path.
SLACK_FRAMES = 3
SLIP_COST = 0.06
OFFSET_COST = 0.004
PATH_FRAMES = 128
# An error in loudness is mostly the recording's gain, and counts for less than one in shape.
LEVEL_WEIGHT = 0.4
SHARPENING_WORDS = 400
MOST_SHARPENING = 1.3  # Some of what a recording has over a prediction is only noise.
ENOUGH_PHONES = 3


def fit_voice(
    words: Sequence[SpokenWord], epochs: int, rng: np.random.Generator
) -> dict[str, NDArray[Any]]:
    """Every array of the voice's model, in half precision, which halves the file."""
    mean_db = np.mean([word.wanted[:, ENVELOPE].mean(0) for word in words], axis=0)
    model = {"mean_db": mean_db, **_fit_network(words, mean_db, epochs, rng)}
    sample = [words[index] for index in rng.permutation(len(words))[:SHARPENING_WORDS].tolist()]
    model |= {"sharpening": _sharpening(model, sample), "shares": _shares(words)}
    return {name: array.astype(np.float16) for name, array in model.items()}


def _fit_network(
    words: Sequence[SpokenWord], mean_db: Floats, epochs: int, rng: np.random.Generator
) -> dict[str, Floats]:
    shown = [
        (word, scale) for word in words for scale in rng.choice(SCALES, epochs * _repeats(word))
    ]
    layers = LearningLayers({"step": WIDTH, "step_out": OUTPUTS})

    def loss_of(group: list[int]) -> Array:
        batch = [word.hurried(scale) for word, scale in (shown[index] for index in group)]
        inputs, present = pack([word.inputs() for word in batch])
        layers.present = {"step": present}
        outputs = step_network(layers, inputs, SPACINGS).float()
        wanted = pack([word.wanted for word in batch])[0]
        wanted[:, ENVELOPE] = (wanted[:, ENVELOPE] - torch.from_numpy(mean_db)) / UNIT_DB
        kept = present[:, 0] > 0
        matched = _matches(outputs[:, ENVELOPE].detach(), wanted[:, ENVELOPE], kept)
        return _loss(outputs[kept], wanted[matched][kept])

    lengths = [word.most_frames(scale) for word, scale in shown]
    return fit(layers, loss_of, batches(lengths, 1, rng), "Voice")


def _repeats(word: SpokenWord) -> int:
    if any(sounds_of(said.spelling)[1][-1] == RETROFLEX for said in word.syllables):
        return ERHUA_REPEATS
    return LONG_WORD_REPEATS if len(word.syllables) > 2 else 1


def _errors(predicted: Array, wanted: Array) -> Array:
    """Each frame's error in the envelope."""
    difference = predicted - wanted
    return (difference - (1 - LEVEL_WEIGHT) * difference.mean(1, keepdim=True)).abs().mean(1)


def _loss(outputs: Array, wanted: Array) -> Array:
    voiced = wanted[:, VOICING]
    periodicity = (outputs[:, PERIODICITY] - wanted[:, PERIODICITY]).abs().mean(1) * voiced
    voicing = functional.binary_cross_entropy_with_logits(outputs[:, VOICING], voiced)
    envelope = _errors(outputs[:, ENVELOPE], wanted[:, ENVELOPE])
    return envelope.mean() + 0.2 * periodicity.mean() + 0.05 * voicing


def _matches(predicted: Array, wanted: Array, present: Array) -> NDArray[np.int_]:
    """The row of `wanted` to compare with each predicted row: time warping, within the slack."""
    offsets = np.arange(-SLACK_FRAMES, SLACK_FRAMES + 1)
    costs = np.column_stack(
        [
            (_errors(predicted, wanted.roll(-k, 0)) + 10 * ~present.roll(-k, 0)) * present
            for k in offsets.tolist()
        ]
    )
    totals = (costs + OFFSET_COST * np.abs(offsets)).reshape(-1, PATH_FRAMES, len(offsets))
    slips = SLIP_COST * (offsets[:, None] - offsets) ** 4
    for row in range(1, PATH_FRAMES):
        totals[:, row] += (totals[:, row - 1, None] + slips).min(2)
    path = [totals[:, -1].argmin(1)]
    for row in reversed(range(PATH_FRAMES - 1)):
        path.append((totals[:, row] + slips[path[-1]]).argmin(1))
    return np.asarray(
        (np.arange(len(costs)) + offsets[np.array(path[::-1]).T.ravel()]) % len(costs)
    )


def _sharpening(model: dict[str, Floats], words: Sequence[SpokenWord]) -> Floats:
    """For each cosine across the envelope, how much more it varies in rimes than is predicted.

    A prediction is an average, so its formants are duller than those of any one recording.
    """
    real = np.vstack([word.wanted[word.in_rime, ENVELOPE] for word in words])
    made = np.vstack([predict(model, word.inputs())[0][word.in_rime] for word in words])
    ratios = dct(real, norm="ortho").std(0) / dct(made, norm="ortho").std(0)
    ratios[:2] = 1  # Loudness and tilt.
    return np.asarray(np.clip(ratios, 1, MOST_SHARPENING), np.float32)


def _shares(words: Sequence[SpokenWord]) -> Floats:
    """Each phone's share of its rime, by `rime_contexts`. Rare contexts borrow from wider ones."""
    said = [(each, each is word.syllables[-1]) for word in words for each in word.syllables]
    where = np.hstack([rime_contexts(each.spelling, final=final) for each, final in said])
    shares = np.hstack([np.diff(each.edges_s[1:]) / np.ptp(each.edges_s[1:]) for each, _ in said])
    table = np.full((len(RIME_SOUNDS) + 1,) * 3 + (2,), 1 / 3, np.float32)
    # A phone that fills its rime tells nothing of its share beside others.
    where, shares = where[:, shares < 1], shares[shares < 1]
    for depth in (1, 3, 4):
        contexts, which, counts = np.unique(
            where[:depth].T, axis=0, return_inverse=True, return_counts=True
        )
        for index in np.flatnonzero(counts >= ENOUGH_PHONES):
            table[tuple(contexts[index])] = shares[which.ravel() == index].mean()
    return table
