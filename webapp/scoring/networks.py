"""The two networks' architecture, written once for NumPy and for PyTorch, which trains it.

A `Layer` is a named convolution over rows with three taps `spacing` apart, or a plain dense layer
when `spacing` is 0. Its sizes are those of its weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from webapp.audio import Floats

Array = Any  # a NumPy array or a PyTorch tensor

WIDEST_SPACING = 4
ALIGNER_SPACINGS = (1, 2, 4, 1, 2, 4, 1)
TONE_SPACINGS = (1, 2, 4, 1, 2)


class Layer(Protocol):
    """Applies the layer called `name`."""

    def __call__(self, name: str, rows: Array, spacing: int) -> Array: ...


def step_network(layer: Layer, steps: Array, spacings: tuple[int, ...]) -> Array:
    """A residual stack with one output row for each step."""
    return layer("step_out", _stack(layer, "step", layer("step_in", steps, 1), spacings), 0)


def tone_network(layer: Layer, steps: Array, syllables: Array, points: Array) -> Array:
    """Logits for each syllable, from a few points within it and from its neighbours."""
    sampled = step_network(layer, steps, TONE_SPACINGS)[points].reshape(len(points), -1)
    rows = layer("syllable_points", sampled, 0) + layer("syllable_in", syllables, 1)
    return layer("syllable_out", _stack(layer, "syllable", rows, (0, 1, 1, 0)), 0)


def _stack(layer: Layer, name: str, rows: Array, spacings: tuple[int, ...]) -> Array:
    for depth, spacing in enumerate(spacings):
        rows = rows + layer(f"{name}_{depth}", rows.clip(0, None), spacing)
    return rows.clip(0, None)


@dataclass(frozen=True)
class TrainedLayers:
    """A `Layer` in NumPy. Weights are (outputs, taps * inputs); beyond the ends rows are zero."""

    weights: Mapping[str, Floats]

    def __call__(self, name: str, rows: Floats, spacing: int) -> Floats:
        if spacing:
            taps = np.zeros((len(rows), 3, rows.shape[1]), np.float32)
            taps[spacing:, 0] = rows[:-spacing]
            taps[:, 1] = rows
            taps[:-spacing, 2] = rows[spacing:]
            rows = taps.reshape(len(rows), -1)
        result: Floats = rows @ self.weights[f"{name}_weight"].T
        result += self.weights[f"{name}_bias"]
        return result


def softmax(logits: Floats) -> Floats:
    """Probabilities along the last axis."""
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(-1, keepdims=True)
    return probabilities
