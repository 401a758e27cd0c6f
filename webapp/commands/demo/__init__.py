"""`tonetrace demo`"""

import logging
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from webapp.commands.demo.isolation import forget_site_settings

HOST = "127.0.0.1"  # Its front page signs anyone in.


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8001,
    show_default=True,
    help="0 takes any free port.",
)
def demo(port: int) -> None:
    """Start a throw-away site with sample data."""
    forget_site_settings()

    from werkzeug.serving import make_server

    from webapp.commands.demo.site import demo_site
    from webapp.storage.database import db

    click.echo("Synthesising and scoring the sample recordings…", err=True)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="tonetrace-demo-") as folder:
        site = demo_site(Path(folder))
        server = make_server(HOST, port, site, threaded=True)
        click.echo(f"The demo is at http://{HOST}:{server.port}/demo (Ctrl+C stops and deletes it)")
        server.serve_forever()
        with site.app_context():
            db.engine.dispose()  # Windows cannot delete an open file.
