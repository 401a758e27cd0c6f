"""Train the network that hears each syllable's tone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.alignment import align
from webapp.scoring.features import ToneInputs, tone_inputs
from webapp.scoring.grades import Grade
from webapp.scoring.measures import measure
from webapp.scoring.networks import Array, tone_network
from webapp.training.examples import Examples
from webapp.training.fitting import LearningLayers, batches, fit, pack, starts
from webapp.training.stock import stock_of

WIDTHS = {"step": 128, "step_out": 48, "syllable": 192, "syllable_out": len(Grade)}
DROPOUT = 0.1
SMOOTHING = 0.01

Graded = tuple[ToneInputs, NDArray[np.int_]]


def tone_examples(examples: Examples, count: int, rng: np.random.Generator) -> list[Graded]:
    """Examples as the scorer will meet them: split into syllables by the real aligner."""
    return stock_of(partial(_example, examples), count, rng, "Tone examples")


def _example(examples: Examples, rng: np.random.Generator) -> Graded | None:
    example = examples.draw(rng, margin=12)
    measures = measure(example.samples, examples.models)
    if not (alignment := align(measures.heard, example.spellings)):
        return None
    # A profile may be missing, rough, or somebody else's.
    error_st = rng.normal(0, 1.5 if rng.random() < 0.85 else 8)
    centre_st = example.centre_st + error_st if rng.random() < 0.35 else None
    inputs = tone_inputs(measures.sound, alignment.spans, centre_st)
    return replace(inputs, steps=inputs.steps.astype(np.float16)), np.array(example.grades)


def train_tones(
    stock: Sequence[Graded], epochs: int, rng: np.random.Generator
) -> dict[str, Floats]:
    """Fit one tone network."""
    layers = LearningLayers(WIDTHS, dropout=DROPOUT)

    def loss_of(group: list[int]) -> Array:
        inputs = [stock[i][0] for i in group]
        steps, step_present = pack([each.steps for each in inputs])
        offsets = starts([each.steps for each in inputs])
        rows = -(-sum(len(each.points) + 1 for each in inputs) // 64) * 64
        points, _ = pack(
            [e.points + o for e, o in zip(inputs, offsets, strict=True)], gap=1, rows=rows
        )
        syllables, syllable_present = pack([each.syllables for each in inputs], gap=1, rows=rows)
        grades, _ = pack([stock[i][1] for i in group], gap=1, rows=rows)
        layers.present = {"step": step_present, "syllable": syllable_present}
        logits = tone_network(layers, steps, syllables, points).to(torch.float32)
        return functional.cross_entropy(
            logits, grades - 1, ignore_index=-1, label_smoothing=SMOOTHING
        )

    return fit(
        layers, loss_of, batches([len(each.steps) for each, _ in stock], epochs, rng), "Tones"
    )
