"""A websocket that costs the server only so much, whatever its client sends.

Engine.IO's own websocket queues any amount of input, checks a message's size only once it has
all of it, and has no setting for another. So `install` is the one place that reaches into the
library. tests/recording/test_stream.py fails if that stops working.
"""

import errno
import re
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from multiprocessing.connection import wait as wait_until_readable
from threading import Lock
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from werkzeug.datastructures import EnvironHeaders
from werkzeug.exceptions import BadRequest
from wsproto import ConnectionType, WSConnection
from wsproto.events import AcceptConnection, CloseConnection, Event, Message, Ping
from wsproto.frame_protocol import CloseReason
from wsproto.utilities import ProtocolError

from webapp.server.scoring_pool import scoring_pool

MAX_MESSAGE_BYTES = 8192
MESSAGES_PER_S = 100  # A chunk is two messages: its event and its bytes.
BURST_MESSAGES = 1000  # A whole recording, held up by the network and then let through.
CORE_SHARE = 0.1
BURST_CPU_S = 2.0
STALL_S = 2.0  # A write gives up after this long, and a read looks up to see if it should go on.
READ_BYTES = 16_384  # A whole TLS record, so that none is left where `poll` cannot see it.

SLOT = "tonetrace.websocket"  # A list in the WSGI environment, to which the socket adds itself.
PONG = "3"
# Close, pong, and Socket.IO's connect, disconnect, event and event with one attachment.
KNOWN_TEXT = re.compile(r"[13]\Z|4[012]|451-")

_this_threads: ContextVar[LimitedWebSocket] = ContextVar("websocket")


def install(engine: Any, idle_s: float) -> None:
    """Make an Engine.IO server use `LimitedWebSocket`, and close one whose message fails."""
    engine._async = {**engine._async, "websocket": partial(LimitedWebSocket, idle_s=idle_s)}
    handle = engine.handlers["message"]

    def handle_or_close(sid: str, message: str | bytes) -> None:
        try:
            handle(sid, message)
        except Exception:  # Or a client could fill the log with a traceback for each message.
            _this_threads.get().close()
            raise

    engine.on("message", handle_or_close)


class Budget:
    """A token bucket, which starts full."""

    def __init__(self, per_s: float, burst: float) -> None:
        self._per_s, self._burst, self._left, self._at = per_s, burst, burst, time.monotonic()

    def spend(self, amount: float) -> bool:
        """Whether there was that much."""
        now = time.monotonic()
        self._left = min(self._left + (now - self._at) * self._per_s, self._burst) - amount
        self._at = now
        return self._left >= 0


class LimitedWebSocket:
    """Hangs up on a client that is idle, asks too much or speaks another protocol.

    A socket's messages are read and handled in one thread. So that thread's time is their cost,
    and a client that sends too fast waits on its own side. It accepts no compression: audio
    hardly compresses, and a compressed message can inflate past the size limit.
    """

    def __init__(self, handler: Callable[..., object], _server: object, *, idle_s: float) -> None:
        self._handler, self._idle_s = handler, idle_s
        self._protocol, self._is_open = WSConnection(ConnectionType.SERVER), True
        self._using = Lock()  # Another thread writes, and TLS allows only one at a time.
        self._received: deque[str | bytes] = deque()
        self._unfinished: Any = None
        self._active_at, self._cpu_s = time.monotonic(), scoring_pool.thread_time()
        self._messages = Budget(MESSAGES_PER_S, BURST_MESSAGES)
        self._work = Budget(CORE_SHARE, BURST_CPU_S)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        """Take the connection over from the web server, until it closes."""
        self._socket: socket.socket = environ.get("gunicorn.socket") or environ["werkzeug.socket"]
        headers = [(name.encode(), value.encode()) for name, value in EnvironHeaders(environ)]
        try:
            self._protocol.initiate_upgrade_connection(headers, "/")
        except ProtocolError:
            return BadRequest()(environ, start_response)
        self._socket.settimeout(STALL_S)
        self._write(AcceptConnection())
        environ[SLOT].append(self)
        _this_threads.set(self)
        self._handler(self)
        # Both web servers take this to mean that there is nobody to send a response to.
        raise ConnectionResetError(errno.ECONNRESET, "The websocket has closed")

    def wait(self) -> str | bytes | None:
        """The next message, or None to end the connection."""
        while self._is_open and self._affordable():
            if self._received:
                message = self._received.popleft()
                if message != PONG:
                    self._active_at = time.monotonic()
                is_known = not isinstance(message, str) or KNOWN_TEXT.match(message)
                return message if is_known and self._messages.spend(1) else None
            if time.monotonic() - self._active_at > self._idle_s:
                break
            if wait_until_readable([self._socket], STALL_S):
                self._read()
        return None

    def send(self, message: str | bytes) -> None:
        """Raises OSError if the client has taken nothing for `STALL_S`."""
        self._write(Message(message))  # type: ignore[type-var]

    def close(self) -> None:
        """End the connection, whether or not the client can still be told. Any thread may."""
        self._is_open = False
        with suppress(OSError, ProtocolError):
            self._write(CloseConnection(CloseReason.NORMAL_CLOSURE))
        with self._using, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _write(self, event: Event) -> None:
        with self._using:
            self._socket.sendall(self._protocol.send(event))

    def _read(self) -> None:
        with self._using:
            with suppress(TimeoutError):  # Only part of a TLS record has come.
                self._protocol.receive_data(self._socket.recv(READ_BYTES) or None)
            events = list(self._protocol.events())
        for event in events:
            if isinstance(event, Ping):
                self._write(event.response())
            elif isinstance(event, CloseConnection):
                self._is_open = False
            elif isinstance(event, Message):
                data = self._unfinished + event.data if self._unfinished else event.data
                self._unfinished = None if event.message_finished else data
                if len(data) > MAX_MESSAGE_BYTES:
                    self._is_open = False
                elif event.message_finished:
                    self._received.append(data if isinstance(data, str) else bytes(data))

    def _affordable(self) -> bool:
        before_s, self._cpu_s = self._cpu_s, scoring_pool.thread_time()
        return self._work.spend(self._cpu_s - before_s)
