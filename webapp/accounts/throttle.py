"""Limits on guessing passwords and on making accounts.

A school is one address, so the tight limit is for one name from one address, and only failures
count against an address.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from flask import Flask, current_app, request
from limits import RateLimitItem, parse
from limits.errors import StorageError
from limits.storage import MemoryStorage, Storage

from webapp.messages import N_, InputError
from webapp.server.shared_redis import SharedRedis, redis_of

FOR_NAME_AT_ADDRESS = parse("10 per 15 minutes")
FOR_NAME = parse("50 per 15 minutes")
FOR_ADDRESS = parse("500 per 15 minutes")
SIGN_UPS_FOR_ADDRESS = parse("500 per 15 minutes")

T = TypeVar("T")


class TooManyTriesError(InputError):
    """A limit was reached."""

    status = 429

    def __init__(self) -> None:
        super().__init__(N_("Too many tries. Wait 15 minutes, then try again."))


class Limiter:
    """Fixed windows, counted in Redis. For when that is down, each server also keeps its own."""

    def __init__(self, redis: SharedRedis) -> None:
        self._redis, self._own = redis, MemoryStorage()

    def hit(self, limit: RateLimitItem, *key: str, count: int = 1) -> bool:
        """Count some, and say whether that was within the limit."""
        name = self._name(limit, key)
        return (
            self._ask(lambda counts: counts.incr(name, limit.get_expiry(), count)) <= limit.amount
        )

    def test(self, limit: RateLimitItem, *key: str) -> bool:
        """Whether one more would be."""
        return self._ask(lambda counts: counts.get(self._name(limit, key))) < limit.amount

    def clear(self, limit: RateLimitItem, *key: str) -> None:
        """Start again from none."""
        self._ask(lambda counts: counts.clear(self._name(limit, key)))

    def _ask(self, question: Callable[[Storage], T]) -> T:
        answer = question(self._own)
        if self._redis.state == "up":
            try:
                answer = question(self._redis.counts)
            except StorageError as error:
                self._redis.mark_down(error.storage_error)
        return answer

    def _name(self, limit: RateLimitItem, key: tuple[str, ...]) -> str:
        return self._redis.disguise(limit.key_for(*key))


def init_app(app: Flask) -> None:
    """Count across all the site's servers."""
    app.extensions["throttle"] = Limiter(redis_of(app))


@contextmanager
def password_guess(username: str) -> Iterator[None]:
    """Allow one guess. It stays counted if the block raises `InputError`."""
    limiter, address = _limiter(), str(request.remote_addr)
    # Counted before the slow check, so that guesses sent together cannot all slip through.
    if not (
        limiter.test(FOR_ADDRESS, "address", address)
        and limiter.hit(FOR_NAME_AT_ADDRESS, "both", address, username)
        and limiter.hit(FOR_NAME, "name", username)
    ):
        raise TooManyTriesError
    try:
        yield
    except InputError:
        limiter.hit(FOR_ADDRESS, "address", address)
        raise
    forgive(username)


@contextmanager
def code_guess() -> Iterator[None]:
    """Allow one try at a class code or a personal key. It counts if the block raises."""
    limiter, address = _limiter(), str(request.remote_addr)
    if not limiter.test(FOR_ADDRESS, "code", address):
        raise TooManyTriesError
    try:
        yield
    except InputError:
        limiter.hit(FOR_ADDRESS, "code", address)
        raise


def forgive(username: str) -> None:
    """The visitor has shown that this name is theirs."""
    _limiter().clear(FOR_NAME_AT_ADDRESS, "both", str(request.remote_addr), username)
    _limiter().clear(FOR_NAME, "name", username)


def count_sign_up() -> None:
    """Allow one try at making an account."""
    if not _limiter().hit(SIGN_UPS_FOR_ADDRESS, "sign-up", str(request.remote_addr)):
        raise TooManyTriesError


def _limiter() -> Limiter:
    limiter: Limiter = current_app.extensions["throttle"]
    return limiter
