"""Limits on how fast visitors can fill the database.

They are far above what a person can say, or a school behind one address.
"""

from flask import current_app, request
from limits import RateLimitItem, parse

from webapp.accounts.throttle import TooManyTriesError

SAVES_FOR_PERSON = parse("1000 per 15 minutes")
SAVES_FOR_ADDRESS = parse("100000 per 15 minutes")
GUESTS_FOR_ADDRESS = parse("1000 per 15 minutes")


def count_save(owner_id: str) -> None:
    """Allow one attempt, answer, round or list to be stored for a person or a child."""
    _count(SAVES_FOR_PERSON, "person saves", owner_id)
    _count(SAVES_FOR_ADDRESS, "address saves", str(request.remote_addr))


def count_guest() -> None:
    """Allow one new guest."""
    _count(GUESTS_FOR_ADDRESS, "guests", str(request.remote_addr))


def _count(limit: RateLimitItem, *key: str) -> None:
    if not current_app.extensions["throttle"].hit(limit, *key):
        raise TooManyTriesError
