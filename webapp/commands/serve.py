"""`tonetrace serve`"""

import gc
import os
import socket
import sys
import time
from functools import partial
from ipaddress import IPv4Address
from pathlib import Path

import click
from flask import Flask

from webapp.server.runners import HOST, run_gunicorn, run_werkzeug
from webapp.storage.location import MODELS_VARIABLE, data_folder, data_option, models_folder

address_option = partial(
    click.option, type=IPv4Address, default=HOST, show_default=True, metavar="ADDRESS"
)
days_option = partial(
    click.option, type=click.IntRange(1, 36_500), show_envvar=True, metavar="DAYS"
)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@data_option
@address_option("--host", envvar="TONETRACE_HOST", help="Where to listen, without HTTPS.")
@address_option("--proxy", envvar="TONETRACE_PROXY", help="The HTTPS proxy to believe.")
@days_option(
    "--recording-days", envvar="TONETRACE_RECORDING_DAYS", help="Delete older practice recordings."
)
@days_option("--guest-days", envvar="TONETRACE_GUEST_DAYS", help="Delete guests idle for longer.")
@click.option(
    "--scoring-processes",
    type=click.IntRange(1, 64),
    envvar="TONETRACE_SCORING_PROCESSES",
    show_envvar=True,
    metavar="N",
    help="Default: one for each core, up to 4.",
)
@click.option(
    "--setup-link-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Put the first administrator's link here, to keep it out of a service's log.",
)
def serve(
    *,
    port: int,
    data: Path | None,
    host: IPv4Address,
    proxy: IPv4Address,
    recording_days: int | None,
    guest_days: int | None,
    scoring_processes: int | None,
    setup_link_file: Path | None,
) -> None:
    """Start the practice site on this computer."""
    port = _usable(port, str(host))
    _prepare(data_folder(data))

    def make_site() -> Flask:
        from webapp.server.scoring_pool import scoring_pool

        scoring_pool.start(scoring_processes)  # They load their models while the site loads.
        from webapp.app import create_app
        from webapp.drills.retention import SWEEP_EVERY_S, Retention
        from webapp.server.background import start_job

        site = create_app({"DATA": data, "PROXY": str(proxy)})
        retention = Retention(recording_days, guest_days)
        with site.app_context():
            start_job("Delete old data", retention.sweep, every_s=SWEEP_EVERY_S)
        _warm_up()
        return site

    run = run_werkzeug if sys.platform == "win32" else run_gunicorn
    run(port, make_site, partial(_announce, f"http://{host}:{port}/", setup_link_file), str(host))


def _prepare(folder: Path) -> None:
    """Do first what can fail. Here a failure is one sentence; in a worker, a traceback."""
    from webapp.server.pubsub import named_redis
    from webapp.storage.engines import database_url, explained, transaction
    from webapp.storage.model_files import keep_models, kept_models
    from webapp.storage.safety import migrate_safely

    named_redis()
    url = database_url(folder)
    migrate_safely(url, folder)
    with explained("Cannot copy the site's models"), transaction(url) as connection:
        if models := models_folder():
            keep_models(connection, models)
        elif kept_models(connection):
            note = f"This site has had models of its own, but {MODELS_VARIABLE} is not set."
            click.echo(f"{note} The built-in ones will judge.", err=True)


def _warm_up() -> None:
    """Read the dictionaries now. A class that came at once would each read their own."""
    from webapp.mandarin.sets import builtin_sets
    from webapp.mandarin.target import parse_target
    from webapp.server.scoring_pool import CHECK_S, scoring_pool

    builtin_sets()
    parse_target("东西")
    gc.freeze()  # Every full collection would go through all this, with every thread stopped.
    while scoring_pool.state != "up" and not scoring_pool.replaced:
        time.sleep(CHECK_S / 5)


def _announce(address: str, link_file: Path | None, site: Flask) -> None:
    from webapp.accounts.links import setup_path
    from webapp.storage.database import db

    with site.app_context():
        setup, database = setup_path(), db.engine.url.database
    lines = [f"Tonetrace is at {address} (Ctrl+C stops it)", f"Its data is in {database}"]
    if link_file:
        link_file.unlink(missing_ok=True)
    if setup and link_file:
        link_file.touch(mode=0o600)
        link_file.write_text(f"{address}{setup}\n")
        lines.append(f"To become its administrator, open the one-time link in {link_file}")
    elif setup:
        lines.append(f"To become its administrator, open this one-time link: {address}{setup}")
    click.echo("\n".join(lines))


def _usable(port: int, host: str = HOST) -> int:
    """Try the port first: gunicorn would retry for five seconds and name no way out."""
    try:
        with socket.create_server((host, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(
            f"Cannot use port {port} of {host}: {cause}. Choose another with --port or --host."
        ) from error
