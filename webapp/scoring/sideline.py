"""Scoring in a second process, since all of a server's threads share one core's worth of Python."""

import signal
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Lock

from webapp.audio import Floats
from webapp.mandarin.target import Target
from webapp.scoring import scorer
from webapp.scoring.result import Result
from webapp.scoring.voice import VoiceProfile


class Sideline:
    """A process that holds nothing between attempts, and ends when the server's does."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._pipe: Connection | None = None

    def start(self) -> None:
        """Returns at once. Until this is called, scoring is done by the caller."""
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            context.Process(target=_serve, args=[theirs], daemon=True).start()

    def score(
        self, samples: Floats, target: Target, *, profile: VoiceProfile | None, live: bool
    ) -> Result:
        """`scorer.score`. What fails there is done again here, where it can be reported."""
        options = {"profile": profile, "live": live}
        result = self._ask(samples, target, options)
        return result or scorer.score(samples, target, profile=profile, live=live)

    def _ask(self, *question: object) -> Result | None:
        if not self._pipe:
            return None
        with self._turn:
            try:
                self._pipe.send(question)
                result: Result | None = self._pipe.recv()
            except (EOFError, OSError):
                self.start()
                return None
        return result


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the server.
    with suppress(EOFError, OSError):
        while True:
            samples, target, options = pipe.recv()
            result = None
            with suppress(Exception):
                result = scorer.score(samples, target, **options)
            pipe.send(result)


_sideline = Sideline()
start, score = _sideline.start, _sideline.score
