"""The Socket.IO server, and how many sockets it holds, whatever they are used for."""

from collections.abc import Callable, Iterable
from functools import partial
from threading import Lock
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request, current_app
from flask_socketio import SocketIO
from werkzeug.exceptions import ServiceUnavailable

from webapp.server.pubsub import pubsub_of
from webapp.server.websocket_limits import MAX_MESSAGE_BYTES, LimitedWebSocket

MAX_SOCKETS = 400
SOCKETS_FOR_USER = 16
IDLE_S = 60.0


def init_app(app: Flask, user: Callable[[], str]) -> SocketIO:
    """A server that handles each client's messages in order, in that client's own thread.

    `user` names whoever made the current request, so that their sockets can be counted.
    """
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
    app.wsgi_app = _admitting(app, user)  # type: ignore[assignment]
    handle = engine.handlers["message"]

    def handle_or_hang_up(sid: str, message: str | bytes) -> None:
        """Otherwise a client could fill the log with one traceback for each garbled message."""
        socket = engine.sockets.get(sid)
        try:
            if socket and not socket.closed:
                handle(sid, message)
        except Exception:
            socket.close(wait=False)
            raise

    engine.on("message", handle_or_hang_up)

    def emit(event: str, data: object, room: str, namespace: str) -> None:
        socketio.emit(event, data, to=room, namespace=namespace)

    app.extensions["broadcast"] = pubsub_of(app).share("emit", emit)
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


def _admitting(app: Flask, user: Callable[[], str]) -> WSGIApplication:
    """Each socket holds a thread, so turn away those that would leave none for others or pages."""
    serve, counting = app.wsgi_app, Lock()
    holders: list[str] = []

    def admit(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not environ["PATH_INFO"].startswith("/socket.io"):
            return serve(environ, start_response)
        with app.request_context(environ):
            holder = user()
        with counting:
            full = len(holders) >= app.config["MAX_SOCKETS"]
            if full or holders.count(holder) >= SOCKETS_FOR_USER:
                return ServiceUnavailable(retry_after=5)(environ, start_response)
            holders.append(holder)
        # Audio hardly compresses, and a compressed message can inflate past the size limit.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        try:
            return serve(environ, start_response)
        finally:
            with counting:
                holders.remove(holder)

    return admit
