"""Signal work in a second process, since all of a server's threads share one core's worth."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from threading import Lock, local
from typing import Any, ParamSpec, TypeVar

PIPES = 5  # With several calls waiting, it never idles while an answer is being collected.

P = ParamSpec("P")
T = TypeVar("T")


class ScoringPool:
    """A process that makes one call at a time, and ends when the server's does."""

    def __init__(self) -> None:
        self._pipes: SimpleQueue[Connection] | None = None
        self._restarting = Lock()
        self._thread = local()

    def start(self) -> None:
        """Returns at once. Until this is called, callers do their own work."""
        context = get_context("spawn")
        ours, theirs = zip(*(context.Pipe() for _ in range(PIPES)), strict=True)
        context.Process(target=_serve, args=[theirs], daemon=True).start()
        pipes: SimpleQueue[Connection] = SimpleQueue()
        for our_end, their_end in zip(ours, theirs, strict=True):
            pipes.put(our_end)
            their_end.close()
        self._pipes = pipes

    def call(self, function: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """A module's function. What fails there is done again here, where it can be reported."""
        answer: list[T] = self._ask((function, args, options))
        return answer[0] if answer else function(*args, **options)

    def thread_time(self) -> float:
        """This thread's processor time in seconds, with that of its calls."""
        return time.thread_time() + float(getattr(self._thread, "cpu_s", 0))

    def _ask(self, question: object) -> list[Any]:
        if not (pipes := self._pipes):
            return []
        pipe = pipes.get()
        try:
            pipe.send(question)
            answer, cpu_s = pipe.recv()
        except (EOFError, OSError):
            with self._restarting:
                if self._pipes is pipes:
                    self.start()
            return []
        finally:
            pipes.put(pipe)
        self._thread.cpu_s = getattr(self._thread, "cpu_s", 0) + cpu_s
        return list(answer)


def _serve(pipes: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the server.
    import_module("webapp.scoring.scorer")  # While the server is still loading too.
    with suppress(EOFError, OSError):
        while True:
            for pipe in wait(pipes):
                assert isinstance(pipe, type(pipes[0]))
                function, args, options = pipe.recv()
                answer, started_s = [], time.thread_time()
                with suppress(Exception):
                    answer.append(function(*args, **options))
                pipe.send((answer, time.thread_time() - started_s))


scoring_pool = ScoringPool()
