"""The two-minute check, which is a drill session."""

from sqlalchemy import select

from webapp.accounts.tables import Person
from webapp.drills.sessions import close_session, open_session
from webapp.drills.tables import DrillSession
from webapp.features.course.path import goal_of, join
from webapp.mandarin.course import Goal
from webapp.messages import N_
from webapp.storage.database import db


def begin_check(goal: Goal) -> None:
    """Give the visitor the goal's items to say."""
    open_session(_kind(goal), N_("Two-minute check"), goal.check())


def check_under_way(person: Person) -> DrillSession | None:
    """The check for their goal, until it is finished."""
    if not (goal := goal_of(person)):
        return None
    own = select(DrillSession).filter_by(person_id=person.id, kind=_kind(goal), closed_at=None)
    return db.session.scalar(own.order_by(DrillSession.started_at.desc()).limit(1))


def drop_check(person: Person) -> None:
    """Close their check, if any, and go by none of it."""
    while check := check_under_way(person):
        close_session(check)


def finish_check(person: Person) -> int | None:
    """Place them by their first pass or miss at each item, and give that place in the path.

    With no such attempt there is nothing to go by: they stay where they are, and this is None.
    """
    goal, check = goal_of(person), check_under_way(person)
    if not (goal and check):
        return None
    close_session(check)
    settled = [each for each in check.attempts if each.status == "scored" and not each.unsure]
    if not settled:
        return None
    first = {attempt.position: attempt.accepted for attempt in reversed(settled)}
    place = goal.starting_place([first.get(at) for at in range(len(check.items))])
    join(person, goal, place)
    return place


def _kind(goal: Goal) -> str:
    return f"check-{goal.id}"
