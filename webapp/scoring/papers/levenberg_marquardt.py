"""Least squares by Levenberg and Marquardt's method, with Xu's stopping rule.

SciPy's version counts evaluations, and cannot stop at a number of epochs or at a given error.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve

from webapp.audio.resynthesis import Doubles

EPOCHS = 200
GOAL = 0.01
FIRST_DAMPING = 1e-3
LEAST_DAMPING = 1e-12
MOST_DAMPING = 1e10


@dataclass(frozen=True)
class Solution:
    """The weights reached, their sum of squared errors, and the epochs that it took."""

    weights: Doubles
    squared_error: float
    epochs: int


def minimise(
    errors_of: Callable[[Doubles], Doubles],
    jacobian_of: Callable[[Doubles], Doubles],
    weights: Doubles,
    *,
    epochs: int = EPOCHS,
    goal: float = GOAL,
) -> Solution:
    """Improve `weights` for `epochs` epochs, or until the sum of squared errors is under `goal`.

    The Jacobian is shaped (errors, weights). An epoch is one step that lowers the error. It also
    stops when no step does, which the paper leaves unsaid.
    """
    errors, damping, done = errors_of(weights), FIRST_DAMPING, 0
    while done < epochs and errors @ errors >= goal and damping <= MOST_DAMPING:
        jacobian = jacobian_of(weights)
        curvature, gradient = jacobian.T @ jacobian, jacobian.T @ errors
        while damping <= MOST_DAMPING:
            tried = weights - _step(curvature, gradient, damping)
            left = errors_of(tried)
            if left @ left < errors @ errors:
                weights, errors, done = tried, left, done + 1
                damping = max(damping / 10, LEAST_DAMPING)
                break
            damping *= 10
    return Solution(weights, float(errors @ errors), done)


def _step(curvature: Doubles, gradient: Doubles, damping: float) -> Doubles:
    """No step at all where rounding swamps the damping, so that the caller raises it."""
    try:
        factor = cho_factor(curvature + damping * np.eye(len(gradient)), check_finite=False)
    except LinAlgError:
        return np.zeros_like(gradient)
    return np.asarray(cho_solve(factor, gradient, check_finite=False))
