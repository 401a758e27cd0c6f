"""Where the site's data is kept. Commands import this, so it imports little."""

import os
from pathlib import Path

import click
from platformdirs import user_data_path

FOLDER_VARIABLE = "TONETRACE_DATA"
URL_VARIABLE = "TONETRACE_DATABASE_URL"
REDIS_VARIABLE = "TONETRACE_REDIS_URL"
MODELS_VARIABLE = "TONETRACE_MODELS"
DATABASE_FILE = "tonetrace.sqlite3"

NEEDS_EXTRA = '{} needs more packages: pip install ".[cluster]" in the source folder.'

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder for the database. Default: ${FOLDER_VARIABLE}, or your user data folder.",
)


class StorageError(click.ClickException):
    """The site's data cannot be read or written. A command prints the sentence and stops."""


def data_folder(chosen: str | Path | None) -> Path:
    """The folder for the SQLite file and the safety copies. It may not exist yet."""
    usual = os.environ.get(FOLDER_VARIABLE) or user_data_path("tonetrace", appauthor=False)
    return Path(chosen or usual).expanduser().absolute()


def models_folder() -> Path | None:
    """The folder of the site's own scoring models, if it has its own."""
    named = os.environ.get(MODELS_VARIABLE)
    return Path(named).absolute() if named else None


def database_file(folder: str | Path | None) -> Path:
    """The SQLite file, made if need be so that only this user can read it and its journal."""
    path = data_folder(folder) / DATABASE_FILE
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
