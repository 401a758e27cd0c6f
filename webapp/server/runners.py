"""Serve the site: gunicorn, or Werkzeug where gunicorn does not run."""

import time
from collections.abc import Callable
from threading import Thread
from typing import Any

from flask import Flask, has_request_context, request

from webapp.server.logs import log_discreetly

HOST = "127.0.0.1"
PAGE_THREADS = 32


def run_gunicorn(
    port: int, make_site: Callable[[], Flask], on_ready: Callable[[Flask], None], host: str = HOST
) -> None:
    """One worker, with a thread for every socket and more to spare."""
    from gunicorn.app.base import BaseApplication

    from webapp.server.sockets import MAX_SOCKETS

    def watch(worker: Any) -> None:
        log_discreetly(_request_details)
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

    Gunicorn().run()


def _request_details() -> tuple[str, list[str]]:
    """For the log: the route's pattern, and what the visitor sent, which must stay out of it."""
    if not has_request_context():
        return "", []
    form = vars(request).get("form", {})  # Only if it has been read already.
    sent = [*(request.view_args or {}).values(), *request.args.values(), *form.values()]
    return str(request.url_rule or ""), list(map(str, sent))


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
    log_discreetly(_request_details)
    on_ready(site)
    server.serve_forever()
