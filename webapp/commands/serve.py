"""`tonetrace serve`"""

import os
import socket
import sys
from functools import partial
from pathlib import Path

import click
from flask import Flask

from webapp.servers import HOST, run_gunicorn, run_werkzeug
from webapp.storage.location import data_option


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@data_option
def serve(port: int, data: Path | None) -> None:
    """Start the practice site on this computer."""
    from webapp.storage.database import database_url
    from webapp.storage.migrate import migrate

    port = _usable(port)
    migrate(database_url(data))  # Here a failure is one sentence; in a worker, a traceback.
    run = run_werkzeug if sys.platform == "win32" else run_gunicorn
    run(port, partial(_site, data), partial(_announce, f"http://{HOST}:{port}/"))


def _site(data: Path | None) -> Flask:
    from webapp.app import create_app

    return create_app({"DATA": data})


def _announce(address: str, site: Flask) -> None:
    from webapp.accounts.links import setup_path
    from webapp.storage.database import db

    with site.app_context():
        setup, database = setup_path(), db.engine.url.database
    lines = [f"Tonetrace is at {address} (Ctrl+C stops it)", f"Its data is in {database}"]
    if setup:
        lines.append(f"To become its administrator, open this one-time link: {address}{setup}")
    click.echo("\n".join(lines))


def _usable(port: int) -> int:
    """Try the port first: gunicorn would retry for five seconds and name no way out."""
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(
            f"Cannot use port {port}: {cause}. Choose another with --port."
        ) from error
