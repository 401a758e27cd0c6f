"""The scoring service: all of a server's signal work runs in a pool of processes, one for a core.

Python gives a process one core, and the models take much memory. So the web worker never scores.
It calls `score` from this module, or `scoring_pool.call`.
"""

import atexit
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, Process, set_forkserver_preload
from threading import Lock, local
from typing import Any

import psutil

from webapp.scoring import scorer
from webapp.server import scoring_process
from webapp.server.background import start_job
from webapp.server.capacity import BusyError, Line, verdicts

MOST_PROCESSES = 4  # By default. One web worker cannot keep more of them busy.
PIPES = 3  # With calls waiting, a process never idles while an answer is being collected.
TRIES = 3  # Input that itself ends a process must not go on ending them.

# A process is pinged at every check, and its silence is counted in checks, which a computer that
# sleeps does not make. One that is merely slow or starting still uses the processor.
CHECK_S = 0.25
SUSPECT_CHECKS = 2  # With no answer and no processor time: new calls go elsewhere.
HUNG_CHECKS = 8  # The same for 2 s, so that its calls are answered within the page's 5 s.
STUCK_CHECKS = 120  # Busy with no answer for 30 s, where the longest call takes about one.

log = logging.getLogger(__name__)


class ScoringProcess:
    """The server's end of one process. Its methods raise EOFError or OSError once that has gone."""

    def __init__(self) -> None:
        ours, theirs = zip(*(Pipe() for _ in range(PIPES + 1)), strict=True)
        self._started = Process(target=scoring_process.serve, args=[theirs], daemon=True)
        self._started.start()
        self.process = psutil.Process(self._started.pid)
        self._parent = psutil.Process(self.process.ppid())
        for pipe in theirs:
            pipe.close()
        self.line = Line(PIPES)
        self.is_up = False
        self._pings, *self.free_pipes = ours
        self._cpu_s, self._silent_checks, self._idle_checks = 0.0, 0, 0
        self._pings.send((os.getpid, (), {}))

    def ask(self, question: object) -> Any:
        """Wait for a pipe, and then for the answer."""
        with self.line.turn():
            pipe = self.free_pipes.pop()
            try:
                pipe.send(question)
                return pipe.recv()
            finally:
                self.free_pipes.append(pipe)

    def has_hung(self) -> bool:
        """Make one check."""
        if self._pings.poll():
            self._pings.recv()
            self._pings.send((os.getpid, (), {}))
            self.is_up, self._silent_checks, self._idle_checks = True, 0, 0
            return False
        before_s, self._cpu_s = self._cpu_s, sum(self.process.cpu_times()[:2])
        self._silent_checks += 1
        self._idle_checks = self._idle_checks + 1 if self._cpu_s == before_s else 0
        self.is_up &= self._idle_checks < SUSPECT_CHECKS
        return self._idle_checks >= HUNG_CHECKS or self._silent_checks >= STUCK_CHECKS

    def end(self) -> int | None:
        """Kill it and give its exit code. That closes its pipes, so those who wait ask again."""
        self.is_up = False
        for step in (self.process.kill, self._parent.resume):  # A stopped fork server starts none.
            with suppress(psutil.Error):
                step()
        self._started.join(CHECK_S)
        return self._started.exitcode


class ScoringPool:
    """Runs functions in its processes, and replaces any process that hangs or dies.

    Until `start`, as in a command or a test, callers do their own work.
    """

    def __init__(self) -> None:
        self.processes: list[ScoringProcess] = []
        self.replaced = 0
        self._changing = Lock()
        self._thread = local()

    def start(self, count: int | None = None) -> None:
        """Start so many processes, by default one for each core. `state` says when they are up."""
        set_forkserver_preload([scoring_process.PRELOAD])
        self.processes = [ScoringProcess() for _ in range(count or min(cores(), MOST_PROCESSES))]
        atexit.register(self.stop)
        start_job("Check the scoring processes", self._check, every_s=CHECK_S)

    def stop(self) -> None:
        """End the processes."""
        with self._changing:
            ending, self.processes = self.processes, []
        for each in ending:
            each.end()

    @property
    def state(self) -> str:
        """`up`, `degraded` while some process is hung or starting, or `down` while all are."""
        are_up = [each.is_up for each in self.processes]
        return "up" if all(are_up) else "degraded" if any(are_up) else "down"

    @property
    def is_behind(self) -> bool:
        """Whether a process that works has had a crowd waiting for too long."""
        return any(each.is_up and each.line.is_behind for each in self.processes)

    def call[**P, T](self, function: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """Run a function in the least busy process, and again elsewhere if that one is lost.

        The function must be at the top of a module that imports no Flask or database, and its
        arguments and value must pickle. Its `InputError` is raised here. Any other exception is
        logged there, and is a `RuntimeError` here. Raises `BusyError` if no process can take it.
        """
        if not self.processes:
            return function(*args, **options)
        for _ in range(TRIES):
            chosen = self._choose()
            value: T
            try:
                value, failure, cpu_s = chosen.ask((function, args, options))
            except EOFError, OSError:
                self._replace(chosen, "ended")
                continue
            self._thread.cpu_s = getattr(self._thread, "cpu_s", 0) + cpu_s
            if failure:
                raise failure()
            return value
        raise BusyError

    @contextmanager
    def together(self, key: int) -> Iterator[None]:
        """Send this thread's calls where others with the key went, for as long as that is up."""
        self._thread.key = key
        try:
            yield
        finally:
            del self._thread.key

    def thread_time(self) -> float:
        """This thread's processor time in seconds, with that of its calls."""
        return time.thread_time() + float(getattr(self._thread, "cpu_s", 0))

    def _choose(self) -> ScoringProcess:
        working = [each for each in self.processes if each.is_up] or self.processes
        if hasattr(self._thread, "key"):
            return working[int(self._thread.key) % len(working)]
        return max(working, key=lambda each: len(each.free_pipes))

    def _check(self) -> None:
        for each in self.processes:
            try:
                if each.has_hung():
                    self._replace(each, "hung")
            except EOFError, OSError, psutil.Error:
                self._replace(each, "ended")

    def _replace(self, lost: ScoringProcess, what_happened: str) -> None:
        with self._changing:
            if lost not in self.processes:
                return
            exit_code = lost.end()
            if what_happened == "ended":
                what_happened += f" with exit code {exit_code}"
            log.error("Scoring process %s %s. Starting another.", lost.process.pid, what_happened)
            self.processes[self.processes.index(lost)] = ScoringProcess()
            self.replaced += 1


def require_room() -> None:
    """Take on no new attempt while those under way are being kept waiting."""
    if scoring_pool.is_behind or verdicts.is_behind:
        raise BusyError


def cores() -> int:
    """How many this process may use."""
    with suppress(AttributeError):  # macOS cannot say.
        return len(psutil.Process().cpu_affinity())
    return os.cpu_count() or 1


def pooled[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """The function, made to run through `scoring_pool.call`. Give it another name or module."""
    return lambda *args, **options: scoring_pool.call(function, *args, **options)


scoring_pool = ScoringPool()
score = pooled(scorer.score)
