"""Train the network that hears phones, syllable onsets, whispers and mere noise."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.features import Sound, aligner_inputs
from webapp.scoring.networks import ALIGNER_SPACINGS, Array, step_network
from webapp.scoring.phones import PHONES, SILENCE, WHISPER
from webapp.training.acoustics import coloured, excerpt
from webapp.training.examples import Examples
from webapp.training.fitting import LearningLayers, batches, fit, pack
from webapp.training.stock import stock_of
from webapp.training.utterance import STEP

WIDTH = 128
EPOCHS = 5
ONSET_WEIGHT = 4.0


def train_aligner(examples: Examples, count: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Fit the aligner on `count` examples."""
    stock = stock_of(partial(_example, examples), count, rng, "Aligner examples")
    layers = LearningLayers({"step": WIDTH, "step_out": len(PHONES) + 1})

    def loss_of(group: list[int]) -> Array:
        (steps, present), (phones, _), (onsets, _) = (
            pack(column) for column in zip(*(stock[i] for i in group), strict=True)
        )
        layers.present = {"step": present}
        logits = step_network(layers, steps, ALIGNER_SPACINGS).float()
        losses = functional.cross_entropy(logits[:, :-1], phones, reduction="none")
        losses += ONSET_WEIGHT * functional.binary_cross_entropy_with_logits(
            logits[:, -1], onsets, reduction="none"
        )
        return losses @ present[:, 0] / len(losses)

    groups = batches([len(phones) for _, phones, _ in stock], EPOCHS, rng)
    return fit(layers, loss_of, groups, "Aligner")


def _example(
    examples: Examples, rng: np.random.Generator
) -> tuple[NDArray[np.float16], NDArray[np.int_], Floats]:
    """Inputs, phones and onsets. Each onset is spread over three steps, and sums to one."""
    noise = examples.surroundings.noise(rng)
    chance = rng.random()
    if chance < 0.08:
        phones = np.full(rng.integers(25, 130), SILENCE)
        samples = coloured(excerpt(noise, len(phones) * STEP, rng), rng)
        if rng.random() < 0.3:
            samples = np.pad(samples, 5 * STEP)
            phones = np.pad(phones, 5)
        onsets = np.zeros(len(phones), np.float32)
    else:
        whisper = chance < 0.11
        example = examples.draw(rng, margin=50 if chance > 0.8 else 18, whisper=whisper)
        samples, phones = example.samples, example.alignment.phones
        phones = np.where(whisper & (phones != SILENCE), WHISPER, phones)
        onsets = np.zeros(len(phones), np.float32)
        around = np.clip(example.alignment.spans[:, :1] + [-1, 0, 1], 0, len(phones) - 1)
        np.add.at(onsets, around.astype(int), [0.2, 0.6, 0.2])
    inputs = aligner_inputs(Sound.of(samples))[: len(phones)].astype(np.float16)
    return inputs, phones[: len(inputs)], np.minimum(onsets[: len(inputs)], 1)
