"""Heavy work takes turns, and a queue that stays long means that the server is past capacity.

Python runs one thread at a time. Thirty that score at once all end late, and later than if they
had queued, since NumPy and SQLite change threads at every call.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore
from time import monotonic

from webapp.messages import N_, InputError
from webapp.storage.engines import WAIT_S

BUSY = N_("The server is busy. Try again in a moment.")
MAX_SOCKETS = 400  # Each holds a thread.
CROWD = 10
CROWDED_FOR_S = 1.0  # A class in chorus is a crowd too, but soon gone.


class BusyError(InputError):
    """The same request may work in a moment."""

    status = 503

    def __init__(self) -> None:
        super().__init__(BUSY)


class Line:
    """Threads waiting to do one kind of work, so many at once."""

    def __init__(self, at_once: int) -> None:
        self._turn = Semaphore(at_once)
        self._waiting: list[None] = []  # A count that threads can change without a lock.
        self._short_at = monotonic()

    @property
    def is_behind(self) -> bool:
        """Whether it has been a crowd without a break."""
        return len(self._waiting) >= CROWD and monotonic() - self._short_at > CROWDED_FOR_S

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for those ahead, as long as for a locked database."""
        if len(self._waiting) < CROWD:
            self._short_at = monotonic()
        self._waiting.append(None)
        mine = self._turn.acquire(timeout=WAIT_S)
        self._waiting.pop()
        if not mine:
            raise BusyError
        try:
            yield
        finally:
            self._turn.release()


# Some are stored while others are scored. Chunks wait only for their scoring process, so that
# traces go on while a verdict waits for the disk.
verdicts = Line(4)
