"""A websocket that costs the server only so much, whatever its client sends."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from engineio.async_drivers.threading import SimpleWebSocketWSGI
from wsproto.utilities import LocalProtocolError

from webapp.server.scoring_pool import scoring_pool

MAX_MESSAGE_BYTES = 8192
MESSAGES_PER_S = 100  # A chunk is two messages: its event and its bytes.
BURST_MESSAGES = 1000  # A whole recording, held up by the network and then let through.
CORE_SHARE = 0.1
BURST_CPU_S = 2.0
STALL_S = 2.0  # A write gives up after this long, and a read looks up to see if it should go on.

PONG = "3"
# Close, pong, and Socket.IO's connect, disconnect, event and event with one attachment.
KNOWN_TEXT = re.compile(r"[13]\Z|4[012]|451-")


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


class _NoThread(Thread):
    def start(self) -> None:
        pass


class LimitedWebSocket(SimpleWebSocketWSGI):  # type: ignore[misc]
    """Hangs up on a client that is idle, asks too much or speaks another protocol.

    A socket's messages are read and handled in one thread, so that thread's time is their cost.
    """

    def __init__(self, handler: Callable[..., object], server: object, *, idle_s: float) -> None:
        # Without its reading thread, which would queue any amount, a client that sends too fast
        # waits on its own side. Each message is also spared a change of thread.
        super().__init__(
            handler, server, max_message_size=MAX_MESSAGE_BYTES, thread_class=_NoThread
        )
        self._idle_s = idle_s
        self._active_at, self._cpu_s = time.monotonic(), scoring_pool.thread_time()
        self._messages = Budget(MESSAGES_PER_S, BURST_MESSAGES)
        self._work = Budget(CORE_SHARE, BURST_CPU_S)

    def wait(self) -> str | bytes | None:
        """The next message, or None to end the connection."""
        while not self.ws.input_buffer:
            idle = time.monotonic() - self._active_at > self._idle_s
            if idle or not self.ws.connected or not self._affordable():
                return None
            self._read()
        message: str | bytes = self.ws.input_buffer.pop(0)
        if isinstance(message, str) and not KNOWN_TEXT.match(message):
            return None
        if message != PONG:
            self._active_at = time.monotonic()
        return message if self._messages.spend(1) and self._affordable() else None

    def close(self) -> None:
        """End the connection, whether or not the client can still be told."""
        with suppress(OSError, LocalProtocolError):
            super().close()
        self.ws.connected = False

    def _read(self) -> None:
        """Take in what comes within `STALL_S`."""
        connection = self.ws
        if connection.sock.gettimeout() != STALL_S:
            connection.sock.settimeout(STALL_S)
        with suppress(TimeoutError):
            connection.ws.receive_data(connection.sock.recv(MAX_MESSAGE_BYTES) or None)
        if not connection._handle_events():
            connection.connected = False

    def _affordable(self) -> bool:
        before_s, self._cpu_s = self._cpu_s, scoring_pool.thread_time()
        return self._work.spend(self._cpu_s - before_s)
