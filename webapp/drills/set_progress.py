"""A person's place and ticks in a drill set, worked out from their stored attempts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import func, select

from webapp.accounts.tables import Person
from webapp.drills.shares import Share
from webapp.drills.tables import Attempt
from webapp.drills.verdicts import overall
from webapp.mandarin.drill import DrillSet, Line
from webapp.scoring.result import Verdict
from webapp.storage.database import db


@dataclass(frozen=True)
class SetProgress:
    """How far someone has got in a set.

    `ticks` has, by position, the latest verdict on each item that they have said. An unsure try
    leaves an earlier verdict standing. `place` is the next item not yet said, or if there is
    none, the one after their last try. The set is `done` when every item has been said, rightly
    or not; in a dialogue, every line of one speaker.
    """

    size: int
    ticks: dict[int, Verdict]
    place: int = 0
    done: bool = False

    @property
    def correct(self) -> int:
        """How many items were last said rightly."""
        return sum(verdict == "correct" for verdict in self.ticks.values())

    @property
    def share(self) -> Share:
        """The same, out of all the items."""
        return Share(self.correct, self.size)

    @property
    def missed(self) -> list[int]:
        """The positions of those last said with a faulty or a wrong tone."""
        return [at for at, verdict in self.ticks.items() if verdict in ("faulty", "wrong")]

    def to_json(self) -> dict[str, Any]:
        """For a page that lists the set's items."""
        ticks = {str(at): verdict for at, verdict in self.ticks.items()}
        return {"ticks": ticks, "place": self.place, "done": self.done}


class _Try(NamedTuple):
    position: int
    hanzi: str
    pinyin: str
    verdicts: str


def progress_in(person: Person, drill_set: DrillSet) -> SetProgress:
    """Their progress in one set. Verdicts that a test still withholds are left out."""
    return progress_in_each(person, [drill_set])[drill_set.id]


def progress_in_each(person: Person, drill_sets: Iterable[DrillSet]) -> dict[str, SetProgress]:
    """The same for many sets, by their ids, in one query."""
    by_id = {drill_set.id: drill_set for drill_set in drill_sets}
    columns = Attempt.set_id, *(getattr(Attempt, field) for field in _Try._fields)
    oldest_first = (
        select(*columns)
        .where(Attempt.person_id == person.id, Attempt.set_id.in_(by_id), Attempt.counted)
        .group_by(*columns)
        .order_by(func.max(Attempt.created_at))
    )
    tries = defaultdict(list)
    for set_id, *fields in db.session.execute(oldest_first):
        tries[set_id].append(_Try(*fields))
    return {set_id: _progress(drill_set, tries[set_id]) for set_id, drill_set in by_id.items()}


def _progress(drill_set: DrillSet, tries: Sequence[_Try]) -> SetProgress:
    if not tries:
        return SetProgress(len(drill_set.items), {})
    lines = drill_set.lines()
    places = {(line.hanzi, line.pinyin): at for at, line in enumerate(lines)}
    ticks: dict[int, Verdict] = {}
    last = -1
    for each in tries:
        word = each.hanzi, each.pinyin
        # A list may have been edited since: a tick follows its word, or goes with it.
        is_unmoved = each.position < len(lines) and lines[each.position][:2] == word
        at = each.position if is_unmoved else places.get(word)
        if at is not None:
            verdict = overall(each.verdicts)
            ticks[at], last = ticks.get(at, verdict) if verdict == "unsure" else verdict, at
    unsaid = [at for at in range(len(lines)) if at not in ticks]
    following = last + 1 if last + 1 < len(lines) else 0
    place = min(unsaid, key=lambda at: at < following, default=following)
    done = bool(ticks) and (not unsaid or _has_whole_part(drill_set, lines, unsaid))
    return SetProgress(len(lines), dict(sorted(ticks.items())), place, done)


def _has_whole_part(drill_set: DrillSet, lines: Sequence[Line], unsaid: Iterable[int]) -> bool:
    return bool(set(drill_set.speakers) - {lines[at].speaker for at in unsaid})
