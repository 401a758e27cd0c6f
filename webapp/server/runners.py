"""Serve the site: gunicorn, or Werkzeug where gunicorn does not run."""

import ctypes
import os
import platform
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from flask import Flask

from webapp.server.logs import log_discreetly

HOST = "127.0.0.1"
PAGE_THREADS = 32
M_ARENA_MAX = -8  # From glibc's malloc.h.


def run_gunicorn(
    port: int, make_site: Callable[[], Flask], on_ready: Callable[[Flask], None], host: str = HOST
) -> None:
    """One worker, with a thread for every socket and more to spare."""
    from gunicorn.app.base import BaseApplication

    from webapp.server.sockets import MAX_SOCKETS

    def watch(worker: Any) -> None:
        log_discreetly()
        _keep_to_one_core(port)
        Thread(target=_close_sockets_at_exit, args=[worker], daemon=True).start()
        on_ready(worker.wsgi)

    settings = {
        "bind": f"{host}:{port}",
        "worker_class": "gthread",
        "threads": MAX_SOCKETS + PAGE_THREADS,
        "graceful_timeout": 5,
        "control_socket_disable": True,
        "loglevel": "warning",
        "post_worker_init": watch,
    }

    class Gunicorn(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return make_site()

    _share_one_heap()
    Gunicorn().run()


def _share_one_heap() -> None:
    """glibc gives threads a heap each, and every heap keeps the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _keep_to_one_core(port: int) -> None:
    """Python runs one thread at a time anyway, and passing that turn between cores is slow.

    Batch scheduling stops a thread that wakes from displacing the one whose turn it is. Servers
    on neighbouring ports get different cores.
    """
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with suppress(OSError):  # Some sandboxes allow neither.
            os.sched_setaffinity(0, {cores[port % len(cores)]})
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _close_sockets_at_exit(worker: Any) -> None:
    """gunicorn waits for every request to end, and has no hook for the start of that wait."""
    from webapp.server.sockets import hang_up

    while worker.alive:
        time.sleep(0.25)
    hang_up(worker.wsgi, lambda _handshake: True)


def run_werkzeug(
    port: int, make_site: Callable[[], Flask], on_ready: Callable[[Flask], None], host: str = HOST
) -> None:
    """A thread for each connection. This is the server on Windows."""
    import logging

    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    site = make_site()
    server = make_server(host, port, site, threaded=True)
    log_discreetly()
    on_ready(site)
    server.serve_forever()
