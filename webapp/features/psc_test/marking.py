"""Which try at each word counts, and the mark that follows."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from webapp.drills.tables import Attempt, DrillSession
from webapp.mandarin import psc

TRIES = 2  # A word that is unsure, or cannot be judged, is asked for once more.
GRACE_S = 4  # For the last word to arrive and be scored, which is not the reader's time.
# What the scorer makes of a word left in silence depends on how loud the room is.
NO_SPEECH = ("silent", "quiet", "noise")


@dataclass(frozen=True)
class Mark:
    """Numbers of syllables, the time, and the points.

    An unread syllable costs as much as a wrong one. One that is unsure, or could not be judged,
    costs nothing; `least_points` is the mark if all of those were wrong. Both marks already
    have `overtime_cost` taken off.
    """

    correct: int
    faulty: int
    wrong: int
    unread: int
    unjudged: int
    overtime_s: int
    overtime_cost: float
    points: float
    least_points: float


def answers(drill_session: DrillSession) -> dict[int | None, Attempt]:
    """By position, the try that counts at each word that was read.

    That is the first to be a pass or a miss, or else an unsure one, or else an unscorable one.
    """
    tries = defaultdict(list)
    for attempt in drill_session.attempts:
        tries[attempt.position].append(attempt)
    spoken = {
        position: [each for each in made[:TRIES] if each.result.get("problem") not in NO_SPEECH]
        for position, made in tries.items()
    }
    return {
        position: min(made, key=lambda each: (each.status != "scored", each.unsure))
        for position, made in spoken.items()
        if made
    }


def mark(drill_session: DrillSession) -> Mark:
    """Call it only on a closed drill session: it gives the verdicts away."""
    tries = answers(drill_session).values()
    verdicts = Counter("".join(attempt.verdicts for attempt in tries))
    correct, faulty, wrong = verdicts["c"], verdicts["f"], verdicts["w"]
    unjudged = verdicts["u"] + sum(len(each.tones) for each in tries if each.status != "scored")
    unread = psc.SYLLABLES - correct - faulty - wrong - unjudged
    ended_at = max((attempt.created_at for attempt in tries), default=drill_session.started_at)
    taken_s = (ended_at - drill_session.started_at).total_seconds() - GRACE_S
    overtime_s = max(math.ceil(taken_s - psc.TIME_LIMIT_S), 0)
    return Mark(
        correct=correct,
        faulty=faulty,
        wrong=wrong,
        unread=unread,
        unjudged=unjudged,
        overtime_s=overtime_s,
        overtime_cost=psc.overtime_cost(overtime_s),
        points=psc.points(wrong=wrong + unread, faulty=faulty, overtime_s=overtime_s),
        least_points=psc.points(
            wrong=wrong + unread + unjudged, faulty=faulty, overtime_s=overtime_s
        ),
    )
