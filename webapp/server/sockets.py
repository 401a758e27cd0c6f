"""The Socket.IO server: how many sockets it holds, and how to reach those on other servers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from threading import Lock
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, current_app
from flask_socketio import SocketIO
from socketio import Manager, RedisManager
from werkzeug.exceptions import ServiceUnavailable

from webapp.server import websocket_limits
from webapp.server.background import start_job
from webapp.server.capacity import MAX_SOCKETS
from webapp.server.shared_redis import TIMEOUT_S, redis_of

SOCKETS_FOR_USER = 16
IDLE_S = 60.0


@dataclass(frozen=True)
class Holder:
    """Who opened a socket: the user that it counts against, and their browser."""

    user: str
    device: str


class OpenSockets:
    """WSGI middleware that keeps the list of this server's sockets.

    Each holds a thread, so it turns away those that would leave none for others or for pages.
    """

    def __init__(self, app: Flask, holder: Callable[[], Holder]) -> None:
        self._app, self._serve, self._holder = app, app.wsgi_app, holder
        self._open: dict[int, tuple[Holder, list[websocket_limits.LimitedWebSocket]]] = {}
        self._counting = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ["PATH_INFO"].startswith("/socket.io"):
            return self._serve(environ, start_response)
        with self._app.request_context(environ):
            holder = self._holder()
        slot: list[websocket_limits.LimitedWebSocket] = []
        environ[websocket_limits.SLOT] = slot
        with self._counting:
            theirs = sum(other.user == holder.user for other, _ in self._open.values())
            if len(self._open) >= self._app.config["MAX_SOCKETS"] or theirs >= SOCKETS_FOR_USER:
                return ServiceUnavailable(retry_after=5)(environ, start_response)
            self._open[id(slot)] = holder, slot
        try:
            return self._serve(environ, start_response)
        finally:
            with self._counting:
                del self._open[id(slot)]

    def close(self, device: str | None = None) -> None:
        """Close one device's sockets, or else all."""
        for holder, slot in list(self._open.values()):
            if slot and device in (None, holder.device):
                slot[0].close()


class _ClosingDevices(Manager):  # type: ignore[misc]
    """Closing the room named for a device closes its sockets."""

    sockets: OpenSockets

    def close_room(self, room: str, namespace: str) -> None:
        super().close_room(room, namespace)
        self.sockets.close(room)


class _MessageQueue(RedisManager, _ClosingDevices):  # type: ignore[misc]
    """The queue repeats `close_room` on every server. It has no message that closes a socket."""


def init_app(app: Flask, holder: Callable[[], Holder]) -> None:
    """Serve sockets, handling each client's messages in order and in that client's own thread.

    `holder` says who made the current request.
    """
    app.config.setdefault("MAX_SOCKETS", MAX_SOCKETS)
    redis, manager = redis_of(app), _ClosingDevices()
    if redis.url:
        # Its listener waits for any length of time. Sites may share a Redis, but not a channel.
        waits = {"socket_timeout": None, "socket_connect_timeout": TIMEOUT_S}
        channel = f"tonetrace:{redis.disguise('channel')}"
        manager = _MessageQueue(
            redis.url, channel, redis_options=waits | {"socket_keepalive": True}
        )
    socketio = SocketIO(
        app,
        async_mode="threading",
        async_handlers=False,
        client_manager=manager,
        transports=["websocket"],
        max_http_buffer_size=websocket_limits.MAX_MESSAGE_BYTES,
    )
    websocket_limits.install(socketio.server.eio, app.config.get("SOCKET_IDLE_S", IDLE_S))
    manager.sockets = app.extensions["sockets"] = OpenSockets(app, holder)
    app.wsgi_app = manager.sockets  # type: ignore[method-assign]


def broadcast(event: str, data: object, *, room: str, namespace: str) -> None:
    """Emit to the sockets in a room, on every server. It does not wait for Redis."""
    emit = partial(
        current_app.extensions["socketio"].emit, event, data, to=room, namespace=namespace
    )
    if redis_of(current_app).state == "up":
        start_job("Tell the other servers", emit)
    else:
        emit(ignore_queue=True)


def hang_up(devices: Iterable[str]) -> None:
    """Close these devices' sockets, on every server. It does not wait for Redis."""
    for device in devices:
        current_app.extensions["sockets"].close(device)
        if redis_of(current_app).state == "up":
            close_room = current_app.extensions["socketio"].close_room
            start_job("Tell the other servers", partial(close_room, device))
