"""Counts of trials, and their 95% intervals."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from webapp.scoring.intervals import wilson

EVERYONE = "all"


@dataclass
class Figure:
    """A share of trials. Trials on one clip are not independent, so clips set the interval."""

    hits: int = 0
    trials: int = 0
    clips: int = 0

    @property
    def percent(self) -> float:
        """The share, out of 100."""
        return 100 * self.hits / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, out of 100, counting each clip as one trial."""
        low, high = wilson(self.hits / self.trials, self.clips)
        return 100 * low, 100 * high

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.percent:.1f} ({low:.1f}–{high:.1f})"


@dataclass
class Scoreboard:
    """One method's figures by (material, name) and group, and its confusions by material."""

    figures: dict[tuple[str, str], dict[str, Figure]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Figure))
    )
    confusions: dict[str, Counter[tuple[Hashable, Hashable]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(
        self, material: str, name: str, groups: Iterable[str], outcomes: Sequence[bool]
    ) -> None:
        """Count one clip's trials, for everyone and for each of the groups that it is in."""
        if outcomes:
            for who in {*groups, EVERYONE}:
                figure = self.figures[material, name][who]
                figure.hits += sum(outcomes)
                figure.trials += len(outcomes)
                figure.clips += 1
