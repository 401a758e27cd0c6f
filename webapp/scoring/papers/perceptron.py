"""The network that both papers use: one layer of sigmoid units, then linear outputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.audio.resynthesis import Doubles
from webapp.scoring.papers.levenberg_marquardt import minimise

Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Perceptron:
    """Weights shaped (units, inputs + 1) and (outputs, units + 1). The last column is the bias."""

    hidden: Reals
    output: Reals

    def __call__(self, inputs: Reals) -> Doubles:
        """A row of outputs for each row of inputs."""
        return np.asarray(_with_ones(self._activity(_with_ones(inputs))) @ self.output.T)

    def jacobian(self, inputs: Reals) -> Doubles:
        """The slope of every output of every row against every weight, `hidden` first."""
        rows, outputs = _with_ones(inputs), len(self.output)
        activity = self._activity(rows)
        slopes = (activity * (1 - activity))[:, None, :] * self.output[:, :-1]
        by_hidden = np.einsum("nou,ni->noui", slopes, rows)
        by_output = np.einsum("op,nu->nopu", np.eye(outputs), _with_ones(activity))
        return np.hstack([by.reshape(len(rows) * outputs, -1) for by in (by_hidden, by_output)])

    def with_weights(self, weights: Doubles) -> Perceptron:
        """A network of this size with other weights, in the order of the Jacobian's columns."""
        hidden, output = np.split(weights, [self.hidden.size])
        return Perceptron(hidden.reshape(self.hidden.shape), output.reshape(self.output.shape))

    def unscaled(self, mean: Reals, spread: Reals) -> Perceptron:
        """The network for raw inputs, given that this one takes (inputs - mean) / spread."""
        weights = self.hidden[:, :-1] / spread
        bias = self.hidden[:, -1] - weights @ mean
        return Perceptron(np.column_stack([weights, bias]), self.output)

    def _activity(self, rows: Doubles) -> Doubles:
        return np.asarray((1 + np.tanh(rows @ self.hidden.T / 2)) / 2)


def fit_perceptron(
    inputs: Doubles, wanted: Doubles, units: int, rng: np.random.Generator
) -> Perceptron:
    """A network whose outputs approach `wanted`, by Levenberg–Marquardt from a random start.

    It learns on standardised inputs, since raw hertz would saturate every unit.
    """
    mean, spread = inputs.mean(0), inputs.std(0) + 1e-6
    scaled = (inputs - mean) / spread
    shape = Perceptron(
        np.empty((units, inputs.shape[1] + 1)), np.empty((wanted.shape[1], units + 1))
    )
    solution = minimise(
        lambda weights: (shape.with_weights(weights)(scaled) - wanted).ravel(),
        lambda weights: shape.with_weights(weights).jacobian(scaled),
        rng.normal(0, 0.5, shape.hidden.size + shape.output.size),
    )
    return shape.with_weights(solution.weights).unscaled(mean, spread)


def _with_ones(rows: Reals) -> Doubles:
    return np.column_stack([rows, np.ones(len(rows))])
