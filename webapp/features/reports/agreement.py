"""How far raters agree with one another and with the machine, in one visit or in many."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from webapp.drills.shares import Share
from webapp.features.reports.confusions import Confusions
from webapp.features.reports.marks import RatedSyllable, Rater


@dataclass(frozen=True)
class Agreement:
    """Each pair is compared on the syllables that both of them judged."""

    syllables: Sequence[RatedSyllable]

    @cached_property
    def raters(self) -> list[Rater]:
        """By name."""
        raters = {rater for syllable in self.syllables for rater in syllable.ratings}
        return sorted(raters, key=lambda rater: (rater.name, rater.id, not rater.blind))

    def accuracy(self, rater: Rater) -> Share:
        """How many this rater heard as a right tone."""
        return Share.of(s.ratings[rater] in s.accepted for s in self._rated_by(rater))

    @cached_property
    def with_machine(self) -> dict[Rater, Confusions]:
        """Each rater's tone against the machine's."""
        pairs = {
            rater: Counter(
                (s.ratings[rater], s.machine_heard)
                for s in self._rated_by(rater)
                if s.machine_heard is not None
            )
            for rater in self.raters
        }
        return {rater: Confusions(counts) for rater, counts in pairs.items() if counts}

    @cached_property
    def between_raters(self) -> dict[tuple[Rater, Rater], Confusions]:
        """One's tone against the other's, for each pair with any syllable in common."""
        pairs = {
            (a, b): Counter((s.ratings[a], s.ratings[b]) for s in self._rated_by(a, b))
            for a, b in combinations(self.raters, 2)
        }
        return {pair: Confusions(counts) for pair, counts in pairs.items() if counts}

    @cached_property
    def overall(self) -> Confusions:
        """The tone that most raters heard, against the machine's."""
        pairs = ((s.heard, s.machine_heard) for s in self.syllables if s.machine_heard is not None)
        return Confusions(Counter(pairs))

    def passed_by_machine(self, *, correct_by_ear: bool) -> Share:
        """Of the syllables that were right by ear, or of those that were not."""
        scored = (s for s in self.syllables if s.machine_heard is not None)
        return Share.of(s.machine_correct for s in scored if s.correct == correct_by_ear)

    @property
    def alpha(self) -> float | None:
        """Krippendorff's alpha among the blind raters."""
        return nominal_alpha(
            [[tone for rater, tone in s.ratings.items() if rater.blind] for s in self.syllables]
        )

    def _rated_by(self, *raters: Rater) -> list[RatedSyllable]:
        return [s for s in self.syllables if all(rater in s.ratings for rater in raters)]


def nominal_alpha(units: Sequence[Sequence[int]]) -> float | None:
    """Krippendorff's alpha, from the labels that each unit was given by however many raters.

    Units with a single label say nothing. There is no alpha without two different labels.
    """
    paired = [labels for labels in units if len(labels) > 1]
    totals = Counter(label for labels in paired for label in labels)
    observed = sum(
        sum(a != b for a, b in permutations(labels, 2)) / (len(labels) - 1) for labels in paired
    )
    expected = totals.total() ** 2 - sum(count**2 for count in totals.values())
    return 1 - (totals.total() - 1) * observed / expected if expected else None
