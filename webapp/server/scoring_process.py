"""What runs in each process of the scoring pool. To stay small, it imports no Flask or database."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, wait
from typing import cast

from webapp.audio import Floats
from webapp.audio.pitch import PitchTrack
from webapp.messages import InputError
from webapp.scoring.measures import measure
from webapp.scoring.store import installed_models
from webapp.server.logs import log_discreetly

PRELOAD = "webapp.server.scoring_preload"

log = logging.getLogger(__name__)


def serve(pipes: list[Connection]) -> None:
    """Answer calls one at a time, until the server closes the pipes.

    An answer is the value, or else a function that makes the exception, and the processor time.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the server.
    log_discreetly()
    import_module(PRELOAD)
    with suppress(EOFError, OSError):
        while True:
            for pipe in cast(list[Connection], wait(pipes)):
                function, args, options = pipe.recv()
                failure: Callable[[], Exception] | None = None
                value, started_s = None, time.thread_time()
                try:
                    value = function(*args, **options)
                except InputError as error:
                    failure = partial(InputError, error.template, **error.values)
                except Exception:
                    log.exception("A call failed in a scoring process.")
                    failure = partial(RuntimeError, "The scoring process has logged why.")
                pipe.send((value, failure, time.thread_time() - started_s))


def pitch_and_syllables(samples: Floats) -> tuple[PitchTrack, float]:
    """A recording's pitch, and how many syllables the aligner hears in it."""
    measures = measure(samples, installed_models())
    return measures.sound.track, measures.syllables
