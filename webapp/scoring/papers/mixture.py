"""A mixture of Gaussians with full covariances."""

from dataclasses import dataclass

import numpy as np

from webapp.audio.resynthesis import Doubles
from webapp.scoring.papers.perceptron import Reals


@dataclass(frozen=True)
class Mixture:
    """Each component's weight, mean, and triangular U such that U Uᵀ is its inverse covariance.

    Tang and Yin print the covariance itself in the exponent, which is a misprint.
    """

    weights: Reals
    means: Reals
    whiteners: Reals

    def log_density(self, rows: Reals) -> Doubles:
        """The natural logarithm of the density at each row."""
        white = np.einsum("nmi,mij->nmj", rows[:, None] - self.means, self.whiteners)
        scales = np.log(np.diagonal(self.whiteners, axis1=1, axis2=2) / np.sqrt(2 * np.pi)).sum(1)
        each = np.log(self.weights) + scales - (white**2).sum(2) / 2
        return np.asarray(np.logaddexp.reduce(each, axis=1))
