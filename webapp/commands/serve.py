"""`tonetrace serve`"""

import os
import socket
import sys

import click

from webapp.servers import HOST, run_gunicorn, run_werkzeug


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
def serve(port: int) -> None:
    """Start the practice site on this computer."""
    port = _usable(port)
    run = run_werkzeug if sys.platform == "win32" else run_gunicorn
    run(port, lambda: click.echo(f"Tonetrace is at http://{HOST}:{port}/ (Ctrl+C stops it)"))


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
