"""Where the site's data is kept. Commands import this, so it imports little."""

import os
from pathlib import Path

import click
from platformdirs import user_data_path

FOLDER_VARIABLE = "TONETRACE_DATA"
URL_VARIABLE = "TONETRACE_DATABASE_URL"
DATABASE_FILE = "tonetrace.sqlite3"

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder for the database. Default: ${FOLDER_VARIABLE}, or your user data folder.",
)


class StorageError(click.ClickException):
    """The database cannot be opened. A command prints the sentence and stops."""


def database_file(folder: str | Path | None) -> Path:
    """The SQLite file, made if need be so that only this user can read it and its journal."""
    usual = os.environ.get(FOLDER_VARIABLE) or user_data_path("tonetrace", appauthor=False)
    path = Path(folder or usual).expanduser().absolute() / DATABASE_FILE
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file drops this process's locks on it, so never open one that may be in use.
        if not path.exists():
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(
            f"Cannot keep data in {path.parent}: {error.strerror}. Choose a folder with --data."
        ) from error
    return path
