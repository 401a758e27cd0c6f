"""`tonetrace backup`"""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from webapp.storage.location import (
    DATABASE_FILE,
    URL_VARIABLE,
    data_folder,
    data_option,
    models_folder,
)


@click.command()
@click.argument("destination", type=click.Path())
@data_option
def backup(destination: str, data: Path | None) -> None:
    """Copy the whole site into one file. The server may be running.

    DESTINATION is a new file, or a folder in which to make one named for the time.
    """
    from webapp.storage.copying import write_copy
    from webapp.storage.engines import database_url, explained

    folder, path = data_folder(data), Path(destination)
    with explained(f"Cannot back up to {destination}"):
        if not (os.environ.get(URL_VARIABLE) or (folder / DATABASE_FILE).exists()):
            raise click.ClickException(
                f"There is no site in {folder}. Name its folder with --data."
            )
        if path.is_dir() or destination.endswith(("/", os.sep)):
            path /= f"tonetrace-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.sqlite3"
        if path.exists():
            raise click.ClickException(f"{path} exists already. Choose another name.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_copy(database_url(folder), path, models_folder())
    click.echo(f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB). Keep it private.")
