"""Shares of tokens with their 95% intervals, and what can be told from chance."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from webapp.progress.accuracy import Share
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


class Rate(Share):
    """A share with Wilson's interval, which is all of 0 to 1 when there are no cases."""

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

    def minus(self, other: "Rate") -> Estimate:
        """The difference of two independent shares, with Newcombe's interval."""
        gap = self.rate - other.rate
        return Estimate(
            gap,
            gap - math.hypot(self.rate - self.low, other.high - other.rate),
            gap + math.hypot(self.high - self.rate, other.rate - other.low),
        )


@dataclass(frozen=True)
class Confusions:
    """How often each pair of a row's label and a column's label occurs."""

    counts: Counter[tuple[int, int]]

    @property
    def rows(self) -> Counter[int]:
        """The total of each row."""
        return Counter(row for row, _ in self.counts.elements())

    @property
    def columns(self) -> Counter[int]:
        """The total of each column."""
        return Counter(column for _, column in self.counts.elements())

    @property
    def same(self) -> Rate:
        """The diagonal."""
        return Rate.of(row == column for row, column in self.counts.elements())

    @property
    def commonest_errors(self) -> list[tuple[int, int]]:
        """The fullest cells off the diagonal, if they hold at least three cases."""
        errors = {pair: count for pair, count in self.counts.items() if pair[0] != pair[1]}
        most = max([3, *errors.values()])
        return sorted(pair for pair, count in errors.items() if count == most)

    @property
    def kappa(self) -> Estimate | None:
        """Cohen's kappa. There is none if both sides only ever give one and the same label."""
        same, rows, columns = self.same, self.rows, self.columns
        matches = sum(rows[label] * columns[label] for label in rows)
        if matches == same.total**2:
            return None
        chance = matches / same.total**2
        ends = (same.rate, same.low, same.high)
        return Estimate(*(max((share - chance) / (1 - chance), -1) for share in ends))
