"""Which try at each word counts, and the mark that follows."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from webapp.drills.tables import Attempt, DrillSession
from webapp.mandarin import psc

# For the word that was being said as time ran out to end and arrive.
GRACE = timedelta(seconds=4)


@dataclass(frozen=True)
class Mark:
    """Numbers of syllables, and the points.

    An unread syllable costs as much as a wrong one. One that could not be judged costs nothing;
    `least_points` is the mark if all of those were wrong.
    """

    correct: int
    faulty: int
    wrong: int
    unread: int
    unjudged: int
    points: float
    least_points: float


def answers(drill_session: DrillSession) -> dict[int | None, Attempt]:
    """By position, the first scored try in time, or failing that the last unscorable one."""
    deadline = drill_session.started_at + timedelta(seconds=psc.TIME_LIMIT_S) + GRACE
    found: dict[int | None, Attempt] = {}
    for attempt in drill_session.attempts:
        earlier = found.get(attempt.position)
        if attempt.created_at <= deadline and not (earlier and earlier.status == "scored"):
            found[attempt.position] = attempt
    return found


def mark(drill_session: DrillSession) -> Mark:
    """Call it only on a closed drill session: it gives the verdicts away."""
    tries = answers(drill_session).values()
    verdicts = Counter("".join(attempt.verdicts for attempt in tries))
    unjudged = sum(len(attempt.tones) for attempt in tries if attempt.status != "scored")
    unread = psc.SYLLABLES - verdicts.total() - unjudged
    faulty, wrong = verdicts["f"], verdicts["w"]
    return Mark(
        correct=verdicts["c"],
        faulty=faulty,
        wrong=wrong,
        unread=unread,
        unjudged=unjudged,
        points=psc.points(wrong=wrong + unread, faulty=faulty),
        least_points=psc.points(wrong=wrong + unread + unjudged, faulty=faulty),
    )
