"""`tonetrace serve`"""

import gc
import os
import socket
import sys
import time
from contextlib import closing, suppress
from functools import partial
from io import StringIO
from ipaddress import IPv4Address
from pathlib import Path
from typing import TYPE_CHECKING

import click
from flask import Flask

from webapp.messages import InputError
from webapp.server.runners import HOST, run_gunicorn, run_werkzeug
from webapp.storage.location import MODELS_VARIABLE, data_folder, data_option, models_folder

if TYPE_CHECKING:
    from sqlalchemy import URL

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
@click.option(
    "--lan",
    is_flag=True,
    envvar="TONETRACE_LAN",
    help="Serve HTTPS to the local network, with a certificate that is made and kept.",
)
@address_option("--host", envvar="TONETRACE_HOST", help="Where to listen.")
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
    lan: bool,
    host: IPv4Address,
    proxy: IPv4Address,
    recording_days: int | None,
    guest_days: int | None,
    scoring_processes: int | None,
    setup_link_file: Path | None,
) -> None:
    """Start the practice site on this computer, or with --lan for a whole classroom."""
    from webapp.storage.engines import database_url, explained

    host = _lan_address(host) if lan else host
    port, folder = _usable(port, str(host)), data_folder(data)
    url, address = database_url(folder), f"{'https' if lan else 'http'}://{host}:{port}/"
    _prepare(url, folder)
    certificate = None
    if lan:
        from webapp.server.lan import certificate_for

        with explained(f"Cannot keep a certificate in {folder}"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            certificate = certificate_for(host, folder)

    def make_site() -> Flask:
        from webapp.server.scoring_pool import scoring_pool

        scoring_pool.start(scoring_processes)
        from webapp.app import create_app
        from webapp.drills.retention import SWEEP_EVERY_S, Retention
        from webapp.server.background import serving, start_job
        from webapp.storage.server_lock import RENEW_EVERY_S, ServerLock

        lock = ServerLock(url)
        lock.share()
        start_job("Hold the server lock", lock.share, every_s=RENEW_EVERY_S)
        site = create_app({"DATA": data, "PROXY": str(proxy), "LAN_URL": address if lan else None})
        retention = Retention(recording_days, guest_days)
        with site.app_context():
            start_job("Delete old data", retention.sweep, every_s=SWEEP_EVERY_S)
            serving.send(site)
        _warm_up()
        return site

    gc.freeze()  # So that gunicorn's worker goes on sharing what has been loaded so far.
    run = run_werkzeug if sys.platform == "win32" else run_gunicorn
    try:
        run(port, make_site, partial(_announce, address, setup_link_file), str(host), certificate)
    finally:
        _leave_one_file(url)


def _lan_address(chosen: IPv4Address) -> IPv4Address:
    from webapp.server.lan import lan_addresses

    if not (chosen.is_loopback or chosen.is_unspecified):
        return chosen
    if not (found := lan_addresses()):
        raise click.ClickException(
            "This computer is on no private network. Join the classroom's Wi-Fi, or give its"
            " address with --host."
        )
    if others := ", ".join(map(str, found[1:])):
        click.echo(f"Using {found[0]}. For another network, give --host one of: {others}", err=True)
    return found[0]


def _prepare(url: URL, folder: Path) -> None:
    """Do first what can fail. Here a failure is one sentence; in a worker, a traceback."""
    from webapp.server.shared_redis import redis_url
    from webapp.storage.engines import explained, transaction
    from webapp.storage.model_files import keep_models, kept_models
    from webapp.storage.safety import migrate_safely
    from webapp.storage.server_lock import ServerLock

    redis_url()
    with explained(f"Cannot open the database {url.database}"), closing(ServerLock(url)) as lock:
        lock.share()
        migrate_safely(url, folder)
    with explained("Cannot copy the site's models"), transaction(url) as connection:
        if models := models_folder():
            keep_models(connection, models)
        elif kept_models(connection):
            note = f"This site has had models of its own, but {MODELS_VARIABLE} is not set."
            click.echo(f"{note} The built-in ones will judge.", err=True)


def _leave_one_file(url: URL) -> None:
    """After a stop, someone may well copy the SQLite file alone."""
    from webapp.storage.engines import empty_write_ahead_log, explained, is_sqlite, transaction

    if is_sqlite(url) and Path(url.database or "").exists():
        with explained("The latest data is still in the -wal file"), transaction(url) as site:
            empty_write_ahead_log(site)


def _warm_up() -> None:
    """Read the dictionaries now. A class that came at once would each read their own."""
    from webapp.mandarin.sets import builtin_sets
    from webapp.mandarin.target import parse_target
    from webapp.scoring.scorer import model_version
    from webapp.server.scoring_pool import CHECK_S, scoring_pool

    builtin_sets()
    parse_target("东西")
    with suppress(InputError):  # Missing models are each attempt's error.
        model_version()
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
    if site.config["LAN_URL"]:
        import segno

        segno.make_qr(address).terminal(drawing := StringIO(), compact=True)
        lines += [
            drawing.getvalue().rstrip("\n"),
            "Each browser warns the first time that the connection is not private. Choose Advanced",
            f"or Show Details, and go on. Show the class how: {address}connect",
        ]
    # A log file on Windows may have no block characters.
    text = "\n".join(lines).encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)
    click.echo(text)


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
