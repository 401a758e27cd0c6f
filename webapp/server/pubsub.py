"""What one server tells the others, through Redis.

Each server acts at once on its own, and a thread of its own passes the word on. So nothing ever
waits for Redis, and without it a server lacks only what the others would have told it.
"""

import hmac
import json
import logging
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, TypeVarTuple

from flask import Flask

from webapp.storage.location import NEEDS_EXTRA, REDIS_VARIABLE, StorageError

if TYPE_CHECKING:
    from redis import Redis

HEARTBEAT_S = 1.0
SILENCE_S = 3.0  # A server that does not hear its own heartbeat for so long connects again.

Args = TypeVarTuple("Args")
T = TypeVar("T")

log = logging.getLogger(__name__)


class PubSub:
    """Runs a function on every server. With no Redis, this is the only one."""

    def __init__(self, app: Flask, redis: "Redis | None") -> None:
        self.state = "down" if redis else "unused"
        self._app, self._redis, self._sender = app, redis, secrets.token_hex(8)
        self._channel = f"tonetrace:{self.disguise('channel')}"  # Sites may share a Redis.
        self._functions: dict[str, Callable[..., object]] = {}
        self._outbox: SimpleQueue[tuple[str, tuple[object, ...]]] = SimpleQueue()
        if redis:
            for work in (self._send, self._listen):
                Thread(target=work, args=[redis], daemon=True).start()

    def share(self, name: str, function: Callable[[*Args], T]) -> Callable[[*Args], T]:
        """The function, made to run on the other servers too. Its arguments must be JSON."""
        self._functions[name] = function

        def everywhere(*args: *Args) -> T:
            if self._redis:
                self._outbox.put((name, args))
            return function(*args)

        return everywhere

    def disguise(self, text: str) -> str:
        """A stand-in that is the same on all this site's servers, and tells Redis nothing."""
        key = str(self._app.secret_key).encode()
        return hmac.digest(key, text.encode(errors="replace"), "sha256").hex()[:32]

    def _send(self, redis: "Redis") -> NoReturn:
        """What cannot be sent is dropped. `_listen` notices, since it misses the heartbeat."""
        from redis import RedisError

        while True:
            calls = []
            with suppress(Empty):
                calls.append(self._outbox.get(timeout=HEARTBEAT_S))
            calls += [self._outbox.get() for _ in range(self._outbox.qsize())]
            with suppress(RedisError):
                redis.publish(self._channel, json.dumps([self._sender, calls]))

    def _listen(self, redis: "Redis") -> NoReturn:
        from redis import RedisError

        reported = False
        while True:
            cause = "no answer"
            try:
                with redis.pubsub() as subscription:
                    subscription.subscribe(self._channel)
                    while message := subscription.get_message(timeout=SILENCE_S):
                        if message["type"] == "message":
                            if reported:
                                log.warning("Redis is back.")
                            self.state, reported = "up", False
                            self._obey(message["data"])
            except RedisError as error:
                cause = type(error).__name__
            if not reported:
                log.warning("Redis is down (%s). This server carries on alone.", cause)
            self.state, reported = "down", True
            time.sleep(HEARTBEAT_S)

    def _obey(self, message: bytes) -> None:
        calls: list[tuple[str, list[Any]]]
        try:
            sender, calls = json.loads(message)
            if sender != self._sender:
                with self._app.app_context():
                    for name, args in calls:
                        self._functions[name](*args)
        except Exception:  # The next message must still be heard.
            log.exception("Could not do as another server asked.")


def init_app(app: Flask) -> None:
    """Join the other servers, if the environment names a Redis."""
    app.extensions["pubsub"] = PubSub(app, named_redis())


def pubsub_of(app: Flask) -> PubSub:
    """The application's link to the other servers."""
    pubsub: PubSub = app.extensions["pubsub"]
    return pubsub


def named_redis() -> "Redis | None":
    """A client that has not connected yet."""
    if not (url := os.environ.get(REDIS_VARIABLE)):
        return None
    if not find_spec("redis"):
        raise StorageError(NEEDS_EXTRA.format("Redis"))
    from redis import Redis

    try:
        return Redis.from_url(url, socket_timeout=SILENCE_S, socket_connect_timeout=SILENCE_S)
    except ValueError:
        raise StorageError(f"{REDIS_VARIABLE} should look like redis://:PASSWORD@HOST.") from None
