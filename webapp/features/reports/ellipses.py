"""Where each tone starts and ends, as an ellipse in the plane of onset against offset."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from webapp.audio.resynthesis import Doubles

REACH_SD = 2.0
# Added to every spread, so that a steady voice gains nothing from differences too small to use.
BLUR_ST = 0.5
LEAST_POINTS = 3


@dataclass(frozen=True)
class Ellipse:
    """The mean and covariance of (onset, offset) points, in semitones."""

    centre: Doubles
    covariance: Doubles

    @classmethod
    def around(cls, points: Doubles) -> Ellipse:
        """From a row for each token."""
        return cls(points.mean(0), np.cov(points.T) + BLUR_ST**2 * np.eye(2))

    def holds(self, points: Doubles) -> int:
        """How many of the points lie inside."""
        return int(np.sum(_distances(points - self.centre, self.covariance) <= REACH_SD))

    def distance(self, other: Ellipse) -> float:
        """Between the centres, in their shared standard deviation along that direction."""
        gap = (self.centre - other.centre)[None]
        return float(_distances(gap, (self.covariance + other.covariance) / 2)[0])

    def outline(self, count: int = 72) -> Doubles:
        """Points around the edge."""
        angles = np.linspace(0, 2 * math.pi, count, endpoint=False)
        circle = REACH_SD * np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self.centre + circle @ np.linalg.cholesky(self.covariance).T)


class ToneSpace:
    """The ellipses of the tones that have enough points, and how far they keep apart."""

    def __init__(self, points: Mapping[int, Doubles]) -> None:
        self.points = {tone: rows for tone, rows in points.items() if len(rows) >= LEAST_POINTS}
        self.ellipses = {tone: Ellipse.around(rows) for tone, rows in self.points.items()}
        self.separations = {
            (a, b): self.ellipses[a].distance(self.ellipses[b])
            for a, b in combinations(self.ellipses, 2)
        }
        self.hit_rates = {tone: self._hit_rate(tone) for tone in self.ellipses}

    def __bool__(self) -> bool:
        return bool(self.separations)

    @property
    def separation(self) -> float:
        """The mean over the pairs of tones."""
        return fmean(self.separations.values())

    @property
    def hit_rate(self) -> float:
        """The mean over the tones."""
        return fmean(self.hit_rates.values())

    def _hit_rate(self, tone: int) -> float:
        """The tone's share of what its ellipse holds, as if all tones had as many tokens."""
        held = {t: self.ellipses[tone].holds(rows) / len(rows) for t, rows in self.points.items()}
        return held[tone] / sum(held.values())


def _distances(gaps: Doubles, covariance: Doubles) -> Doubles:
    """Mahalanobis's distance of each row."""
    return np.asarray(np.sqrt(np.sum(gaps * np.linalg.solve(covariance, gaps.T).T, axis=1)))
