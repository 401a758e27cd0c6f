"""Practice over time, by the learner's own calendar. Of attempts, only counted ones are read."""

from collections import defaultdict
from collections.abc import Container
from datetime import date, timedelta
from itertools import pairwise

from sqlalchemy import Integer, cast, func, select

from webapp.accounts.tables import Person
from webapp.drills.shares import Share
from webapp.drills.tables import Attempt
from webapp.features.listening.tables import ListeningAnswer
from webapp.storage.database import db

DAY = timedelta(days=1)
GOAL_MIN = 15
BREAK_S = 45  # A longer gap between attempts is a break.
ATTEMPT_S = 10  # What the first attempt after a break counts for.
DAILY_UP_TO_DAYS = 21
TREND_WEEKS = 26


def by_day(person: Person) -> dict[date, Share]:
    """The words said wholly right on each day of practice, in order. Unsure ones are left out."""
    passed, settled = (
        func.sum(cast(each, Integer)) for each in (Attempt.accepted, ~Attempt.unsure)
    )
    totals = (
        select(Attempt.day, passed, settled)
        .filter_by(person_id=person.id, counted=True)
        .group_by(Attempt.day)
        .order_by(Attempt.day)
    )
    return {day: Share(hits, total) for day, hits, total in db.session.execute(totals)}


def listening_by_day(person: Person) -> dict[date, Share]:
    """The listening questions answered rightly on each day that had any."""
    right = func.sum(cast(ListeningAnswer.chosen == ListeningAnswer.answer, Integer))
    totals = (
        select(ListeningAnswer.day, right, func.count())
        .filter_by(person_id=person.id)
        .group_by(ListeningAnswer.day)
    )
    return {day: Share(hits, total) for day, hits, total in db.session.execute(totals)}


def minutes_today(person: Person) -> int:
    """Whole minutes spent on attempts and listening answers, and on the short gaps between them."""
    today = {"person_id": person.id, "day": person.today()}
    spoken = select(Attempt.created_at).filter_by(counted=True, **today)
    heard = select(ListeningAnswer.created_at).filter_by(**today)
    times = sorted(db.session.scalars(spoken.union_all(heard)))
    gaps_s = ((later - earlier).total_seconds() for earlier, later in pairwise(times))
    spent_s = sum(gap_s if gap_s <= BREAK_S else ATTEMPT_S for gap_s in gaps_s)
    return int((spent_s + ATTEMPT_S) // 60)


def streak(days: Container[date], today: date) -> int:
    """Days in a row. Today is not over, so it cannot break the run yet."""
    last = today if today in days else today - DAY
    length = 0
    while last - length * DAY in days:
        length += 1
    return length


def trend(days: dict[date, Share]) -> tuple[dict[date, Share], bool]:
    """The points to draw, and whether they are weeks, each named by its Monday, or days."""
    days = {day: share for day, share in days.items() if share.total}
    if not days or (max(days) - min(days)).days < DAILY_UP_TO_DAYS:
        return days, False
    weeks: dict[date, Share] = defaultdict(Share)
    for day, share in days.items():
        weeks[day - day.weekday() * DAY].add(share.hits, share.total)
    since = max(weeks) - timedelta(weeks=TREND_WEEKS)
    return {monday: share for monday, share in weeks.items() if monday > since}, True
