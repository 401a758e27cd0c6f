"""Limits on how fast visitors can fill the database, and on how long a guest stays in it.

They are far above what a person can say, or a school behind one address.
"""

from datetime import timedelta

from flask import current_app, request
from limits import RateLimitItem, parse
from sqlalchemy import delete, select

from webapp.accounts.tables import Person
from webapp.accounts.throttle import TooManyTriesError
from webapp.storage.base import now
from webapp.storage.database import db

SAVES_FOR_PERSON = parse("1000 per 15 minutes")
SAVES_FOR_ADDRESS = parse("30000 per 15 minutes")
GUESTS_FOR_ADDRESS = parse("1000 per 15 minutes")
GUESTS_DELETED_AT_ONCE = 5


def count_save(person: Person) -> None:
    """Allow one attempt, answer, round or list to be stored."""
    _count(SAVES_FOR_PERSON, "person saves", person.id)
    _count(SAVES_FOR_ADDRESS, "address saves", str(request.remote_addr))


def make_room_for_guest(idle: timedelta) -> None:
    """Allow one new guest, who clears away a few that have not practised for so long."""
    _count(GUESTS_FOR_ADDRESS, "guests", str(request.remote_addr))
    gone = select(Person.id).where(Person.role == "guest", Person.active_at < now() - idle)
    db.session.execute(delete(Person).where(Person.id.in_(gone.limit(GUESTS_DELETED_AT_ONCE))))


def _count(limit: RateLimitItem, *key: str) -> None:
    if not current_app.extensions["throttle"].hit(limit, *key):
        raise TooManyTriesError
