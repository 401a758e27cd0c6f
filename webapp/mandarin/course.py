"""The course: a path of sets for each goal, and a short check that says where to start on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from webapp.mandarin import lexicon
from webapp.mandarin.drill import DrillSet, Item
from webapp.mandarin.sets import builtin_sets
from webapp.messages import N_

_GOAL_TITLES = {
    "beginner": N_("I am new to tones"),
    "phrases": N_("I want to say whole phrases"),
    "psc": N_("I am preparing for the PSC"),
    "child": N_("A child is learning"),
}
_STAGE_TITLES = {
    "tones": N_("Single tones"),
    "pairs": N_("Tone pairs"),
    "neutral": N_("The neutral tone"),
    "changes": N_("Tone changes"),
    "particles": N_("Particles and tone changes"),
    "phrases-1": N_("Everyday phrases, HSK 1"),
    "phrases-2": N_("Everyday phrases, HSK 2"),
    "phrases-3": N_("Everyday phrases, HSK 3"),
    "phrases-4": N_("Everyday phrases, HSK 4 and 5"),
    "by-rule": N_("Neutral tones by rule"),
    "to-memorise": N_("Neutral tones to memorise"),
    "review": N_("Going over them all"),
    "alike": N_("Words that sound alike"),
    "longer": N_("Longer words"),
    "talking": N_("First phrases"),
}


@dataclass(frozen=True)
class Stage:
    """Sets that teach one thing. Whoever can say the `probes`, given by characters, may skip it."""

    title: str
    set_ids: tuple[str, ...]
    probes: tuple[str, ...]

    @property
    def sets(self) -> list[DrillSet]:
        """Its sets, in order."""
        return [builtin_sets()[set_id] for set_id in self.set_ids]


@dataclass(frozen=True)
class Goal:
    """What a newcomer is here for. Its title and its stages' titles are translation keys."""

    id: str
    title: str
    stages: tuple[Stage, ...]

    @property
    def path(self) -> tuple[str, ...]:
        """The ids of the built-in sets to practise, in order."""
        return tuple(set_id for stage in self.stages for set_id in stage.set_ids)

    def check(self) -> list[Item]:
        """The placement check, easiest first: at ten seconds an item, about two minutes."""
        return [_probe(stage, hanzi) for stage in self.stages for hanzi in stage.probes]

    def starting_place(self, results: Sequence[bool | None]) -> int:
        """Where to start in `path`: at the first stage that the check did not show to be known.

        `results` has one entry for each item of `check`: whether it was said rightly, or None if
        it was skipped or could not be judged. A check that was left early may have fewer. A
        stage is known when more of its items were right than wrong, so one slip costs nothing.

        >>> goals()["beginner"].starting_place([True, True, False, True, False, False, True])
        1
        """
        remaining, place = iter(results), 0
        for stage in self.stages:
            said = list(islice(remaining, len(stage.probes)))
            if said.count(True) <= said.count(False):
                break
            place += len(stage.set_ids)
        return place


@cache
def goals() -> dict[str, Goal]:
    """Each goal by its id, in the order to offer them. A path's last stage cannot be skipped."""
    stages: dict[str, list[Stage]] = {name: [] for name in _GOAL_TITLES}
    for goal, stage, set_ids, *probes in lexicon.table("paths"):
        title = _STAGE_TITLES[stage]
        stages[goal].append(Stage(title, tuple(set_ids.split()), tuple("".join(probes).split())))
    return {name: Goal(name, title, tuple(stages[name])) for name, title in _GOAL_TITLES.items()}


def _probe(stage: Stage, hanzi: str) -> Item:
    items = (item for drill_set in stage.sets for item in drill_set.items)
    return next(item for item in items if item.hanzi == hanzi)
