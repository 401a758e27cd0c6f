"""Two labellings of the same tokens, and how far they agree beyond chance."""

from collections import Counter
from dataclasses import dataclass

from webapp.drills.shares import Estimate, Share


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
    def same(self) -> Share:
        """The diagonal."""
        return Share.of(row == column for row, column in self.counts.elements())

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
