"""So many out of so many, and how sure that is."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from webapp.scoring.intervals import wilson


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def within_chance(self) -> bool:
        """Whether the interval holds zero."""
        return self.low <= 0 <= self.high


@dataclass
class Share:
    """A share with Wilson's 95% interval, which is all of 0 to 1 when there are no cases."""

    hits: int = 0
    total: int = 0

    def add(self, hits: int, total: int = 1) -> None:
        """Count further cases."""
        self.hits += hits
        self.total += total

    @property
    def rate(self) -> float:
        """From 0 to 1."""
        return self.hits / self.total if self.total else 0

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> Self:
        """How many are true."""
        counts = Counter(outcomes)
        return cls(counts[True], counts.total())

    @property
    def low(self) -> float:
        """The interval's lower end."""
        return wilson(self.rate, self.total)[0]

    @property
    def high(self) -> float:
        """The interval's upper end."""
        return wilson(self.rate, self.total)[1]

    def minus(self, other: Share) -> Estimate:
        """The difference of two independent shares, with Newcombe's interval."""
        gap = self.rate - other.rate
        return Estimate(
            gap,
            gap - math.hypot(self.rate - self.low, other.high - other.rate),
            gap + math.hypot(self.high - self.rate, other.rate - other.low),
        )
