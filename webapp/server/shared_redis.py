"""The Redis that a site's servers share, for Socket.IO's message queue and for rate limits.

Practice must go on without it. So it is pinged every second, and left alone while it is down.
"""

import hmac
import logging
import os
from importlib.util import find_spec

from flask import Flask

from webapp.server.background import start_job
from webapp.storage.location import NEEDS_EXTRA, REDIS_VARIABLE, StorageError

PING_EVERY_S = 1.0
TIMEOUT_S = 1.0  # The longest that a request waits for a Redis that has just stopped answering.

log = logging.getLogger(__name__)


class SharedRedis:
    """`url` is None on a site with one server. `state` is `up`, `down` or `unused`."""

    def __init__(self, url: str | None, secret_key: str) -> None:
        self.url, self._secret_key = url, secret_key.encode()
        self.state = "up" if url else "unused"
        if url:
            from limits.storage import RedisStorage

            self.counts = RedisStorage(
                url,
                wrap_exceptions=True,
                socket_timeout=TIMEOUT_S,
                socket_connect_timeout=TIMEOUT_S,
            )
            start_job("Ping Redis", self._ping, every_s=PING_EVERY_S)

    def disguise(self, text: str) -> str:
        """A stand-in that is the same on all this site's servers, and tells Redis nothing."""
        return hmac.digest(self._secret_key, text.encode(errors="replace"), "sha256").hex()[:32]

    def mark_down(self, cause: Exception) -> None:
        """Leave it alone until it answers a ping."""
        if self.state == "up":
            log.warning("Redis is down. This server carries on alone. %s", cause)
        self.state = "down"

    def _ping(self) -> None:
        from redis import RedisError

        try:
            self.counts.get_connection().ping()
        except RedisError as error:
            self.mark_down(error)
        else:
            if self.state == "down":
                log.warning("Redis is back.")
            self.state = "up"


def init_app(app: Flask) -> None:
    """Join the other servers, if the environment names a Redis."""
    app.extensions["redis"] = SharedRedis(redis_url(), str(app.secret_key))


def redis_of(app: Flask) -> SharedRedis:
    """The application's link to the other servers."""
    redis: SharedRedis = app.extensions["redis"]
    return redis


def redis_url() -> str | None:
    """The address in the environment, once it has been checked."""
    if not (url := os.environ.get(REDIS_VARIABLE)):
        return None
    if not find_spec("redis"):
        raise StorageError(NEEDS_EXTRA.format("Redis"))
    from redis import ConnectionPool

    try:
        ConnectionPool.from_url(url)
    except ValueError:
        raise StorageError(f"{REDIS_VARIABLE} should look like redis://:PASSWORD@HOST.") from None
    return url
