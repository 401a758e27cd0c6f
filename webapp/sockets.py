"""The Socket.IO server, and the limits that hold for every socket whatever it is used for."""

import re
import time
from collections.abc import Callable, Iterable
from functools import partial
from threading import BoundedSemaphore
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from engineio.async_drivers.threading import SimpleWebSocketWSGI
from flask import Flask, Request, current_app
from flask_socketio import SocketIO
from simple_websocket import ConnectionClosed
from werkzeug.exceptions import ServiceUnavailable

from webapp.relay import relay_of

MAX_SOCKETS = 200
IDLE_S = 60.0
MAX_MESSAGE_BYTES = 8192
MESSAGES_PER_S = 100  # A chunk is two messages: its event and its bytes.
BURST_MESSAGES = 1000  # A whole recording, held up by the network and then let through.

PONG = "3"
# Close, pong, and Socket.IO's connect, disconnect, event and event with one attachment.
KNOWN_TEXT = re.compile(r"[13]\Z|4[012]|451-")


def init_app(app: Flask) -> SocketIO:
    """A server that handles each client's messages in order, in that client's own thread."""
    app.config.setdefault("MAX_SOCKETS", MAX_SOCKETS)
    app.config.setdefault("SOCKET_IDLE_S", IDLE_S)
    socketio = SocketIO(
        app,
        async_mode="threading",
        async_handlers=False,
        transports=["websocket"],
        max_http_buffer_size=MAX_MESSAGE_BYTES,
    )
    # Engine.IO has no setting for its websocket class.
    engine = socketio.server.eio
    websocket = partial(LimitedWebSocket, idle_s=app.config["SOCKET_IDLE_S"])
    engine._async = {**engine._async, "websocket": websocket}
    app.wsgi_app = _admitting(app.wsgi_app, app.config["MAX_SOCKETS"])  # type: ignore[assignment]

    def emit(event: str, data: object, room: str, namespace: str) -> None:
        socketio.emit(event, data, to=room, namespace=namespace)

    app.extensions["broadcast"] = relay_of(app).share("emit", emit)
    return socketio


def broadcast(event: str, data: object, *, room: str, namespace: str) -> None:
    """Emit to the sockets in a room, on every server."""
    current_app.extensions["broadcast"](event, data, room, namespace)


def hang_up(app: Flask, condition: Callable[[Request], bool]) -> None:
    """Close this server's sockets whose opening request meets the condition, in any namespace."""
    server = app.extensions["socketio"].server
    for sid, environ in list(server.environ.items()):
        socket = server.eio.sockets.get(sid)
        if socket and condition(Request(environ, populate_request=False)):
            socket.close(wait=False)


class LimitedWebSocket(SimpleWebSocketWSGI):  # type: ignore[misc]
    """Hangs up on a client that is idle, or sends too much, too fast or in another protocol.

    Engine.IO alone would buffer a message of any size before refusing it, and any number of them.
    """

    def __init__(self, handler: Callable[..., object], server: object, *, idle_s: float) -> None:
        super().__init__(handler, server, max_message_size=MAX_MESSAGE_BYTES)
        self._idle_s = idle_s
        self._active_at = self._refilled_at = time.monotonic()
        self._allowance = float(BURST_MESSAGES)

    def wait(self) -> str | bytes | None:
        """The next message, or None to end the connection."""
        try:
            message: str | bytes | None = self.ws.receive(
                timeout=max(self._active_at + self._idle_s - time.monotonic(), 0)
            )
        except ConnectionClosed:
            return None
        if not self._within_rate() or (isinstance(message, str) and not KNOWN_TEXT.match(message)):
            return None
        if message != PONG:
            self._active_at = time.monotonic()
        return message

    def _within_rate(self) -> bool:
        now = time.monotonic()
        earned = (now - self._refilled_at) * MESSAGES_PER_S
        self._allowance = min(self._allowance + earned, BURST_MESSAGES) - 1
        self._refilled_at = now
        return self._allowance >= 0


def _admitting(app: WSGIApplication, sockets: int) -> WSGIApplication:
    """Each socket holds a thread, so turn away those that would leave none for pages."""
    places = BoundedSemaphore(sockets)

    def admit(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ["PATH_INFO"].startswith("/socket.io"):
            return app(environ, start_response)
        if not places.acquire(blocking=False):
            return ServiceUnavailable(retry_after=5)(environ, start_response)
        # Audio hardly compresses, and a compressed message can inflate past the size limit.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        try:
            return app(environ, start_response)
        finally:
            places.release()

    return admit
