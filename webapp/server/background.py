"""Work that nobody waits for. Every such job is started here.

A job ends with the server, wherever it has got to, so it must keep its progress in the database.
"""

import logging
import time
from collections.abc import Callable
from contextlib import nullcontext
from threading import Thread

from blinker import Signal
from flask import (
    Flask,
    copy_current_request_context,
    current_app,
    g,
    has_app_context,
    has_request_context,
    request_tearing_down,
)

serving = Signal("Sent with the app, in its context, as a server starts. Start lasting jobs then.")

log = logging.getLogger(__name__)


def start_job(name: str, job: Callable[[], object], *, every_s: float | None = None) -> None:
    """Run `job` in a thread of its own: once, or again `every_s` seconds after each run.

    Each run has its own database session, which it must commit. A failure is logged under `name`,
    and does not stop later runs. Called in a request, it starts when the request has ended and
    committed, and acts for the same visitor in the same language.
    """
    context = current_app.app_context if has_app_context() else nullcontext
    if has_request_context():
        job = copy_current_request_context(job)

    def run_once() -> None:
        try:
            with context():
                job()
        except Exception:
            log.exception("The job “%s” failed.", name)

    def run() -> None:
        run_once()
        while every_s is not None:
            time.sleep(every_s)
            run_once()

    thread = Thread(target=run, name=name, daemon=True)
    if has_request_context():
        g.setdefault("waiting_jobs", []).append(thread)
    else:
        thread.start()


@request_tearing_down.connect
def _start_waiting_jobs(_app: Flask, **_details: object) -> None:
    for thread in g.pop("waiting_jobs", []):
        thread.start()
