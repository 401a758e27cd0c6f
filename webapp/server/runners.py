"""Serve the site: gunicorn, or Werkzeug where gunicorn does not run."""

import logging
import os
import signal
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from flask import Flask, has_request_context, request

from webapp.server.background import start_job
from webapp.server.logs import log_discreetly

HOST = "127.0.0.1"
PAGE_THREADS = 32
EXIT_CHECK_S = 0.25


def run_gunicorn(
    port: int,
    make_site: Callable[[], Flask],
    on_ready: Callable[[Flask], None],
    host: str = HOST,
    certificate: Path | None = None,
) -> None:
    """One worker, with a thread for every socket and more to spare.

    With a `certificate`, it serves HTTPS, on loopback as well as on `host`.
    """
    from gunicorn.app.base import BaseApplication

    from webapp.server.capacity import MAX_SOCKETS

    def watch(worker: Any) -> None:
        def close_sockets_at_exit() -> None:
            """gunicorn waits for every request to end, and has no hook for that wait's start."""
            if not worker.alive:
                worker.wsgi.extensions["sockets"].close()

        log_discreetly(_request_details)
        start_job("Close sockets at exit", close_sockets_at_exit, every_s=EXIT_CHECK_S)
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
    if certificate:
        tls = _tls(certificate)
        settings |= {
            "bind": [f"{each}:{port}" for each in {host, HOST}],
            "certfile": str(certificate),
            "ssl_context": lambda _config, _default: tls,  # Or it makes one for each connection.
        }

    class Gunicorn(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return make_site()

    if sys.platform == "darwin":
        # Asking macOS for its proxies can crash a forked process. With any of these set, Python
        # does not ask.
        for scheme, proxy in ({"no": "localhost,127.0.0.1"} | getproxies()).items():
            os.environ.setdefault(f"{scheme}_proxy", proxy)
    Gunicorn().run()


def run_werkzeug(
    port: int,
    make_site: Callable[[], Flask],
    on_ready: Callable[[Flask], None],
    host: str = HOST,
    certificate: Path | None = None,
) -> None:
    """A thread for each connection, on `host` alone. This is the server on Windows."""
    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    site = make_site()
    server = make_server(host, port, site, threaded=True)
    if certificate:
        # Werkzeug would shake hands as it accepts, so one silent client would hold up the rest.
        server.ssl_context = _tls(certificate)
        server.socket = server.ssl_context.wrap_socket(
            server.socket, server_side=True, do_handshake_on_connect=False
        )
    log_discreetly(_request_details)
    with suppress(KeyboardInterrupt):
        on_ready(site)
        server.serve_forever()


def _tls(certificate: Path) -> ssl.SSLContext:
    for name in ("gunicorn.error", "werkzeug"):
        # Every browser breaks off its first handshakes, to show its warning.
        logging.getLogger(name).addFilter(lambda line: "[SSL" not in line.getMessage())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


def _request_details() -> tuple[str, list[str]]:
    """For the log: the route's pattern, and what the visitor sent, which must stay out of it."""
    if not has_request_context():
        return "", []
    form = vars(request).get("form", {})  # Only if it has been read already.
    sent = [*(request.view_args or {}).values(), *request.args.values(), *form.values()]
    return str(request.url_rule or ""), list(map(str, sent))
