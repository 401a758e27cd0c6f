"""Opening SQLite or PostgreSQL so that both behave alike."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from webapp.storage.location import NEEDS_EXTRA, URL_VARIABLE, StorageError, database_file

WAIT_S = 4  # For a lock or a connection. The page gives up on its socket after 5 s.
POOL_SIZE = 15
SQLITE_PRAGMAS = ("foreign_keys = ON", "secure_delete = ON")  # What is deleted is overwritten.
# Readers hold up no writer, and a commit survives a power cut.
SITE_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL")

_engine = partial(
    create_engine, hide_parameters=True, json_serializer=partial(json.dumps, separators=(",", ":"))
)


def database_url(folder: str | Path | None) -> URL:
    """The PostgreSQL database that the environment names, or else SQLite in the data folder."""
    if not (named := os.environ.get(URL_VARIABLE)):
        return file_url(database_file(folder))
    try:
        url = make_url(named)
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise ArgumentError
    except ArgumentError, ValueError:
        raise StorageError(
            f"{URL_VARIABLE} should look like postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    if not find_spec("psycopg"):
        raise StorageError(NEEDS_EXTRA.format("PostgreSQL"))
    return url.set(drivername="postgresql+psycopg")


def file_url(path: Path) -> URL:
    """An SQLite database."""
    return URL.create("sqlite", database=str(path))


def is_sqlite(url: URL) -> bool:
    """Otherwise it is PostgreSQL."""
    return url.get_backend_name() == "sqlite"


def site_engine(url: URL) -> Engine:
    """The server's pool of connections."""
    pooled = partial(_engine, url, pool_size=POOL_SIZE, max_overflow=0)
    if is_sqlite(url):
        engine = pooled(connect_args={"timeout": WAIT_S})
        event.listen(engine, "connect", partial(_set, SQLITE_PRAGMAS + SITE_PRAGMAS))
        return engine
    waits = {"connect_timeout": WAIT_S, "options": f"-c lock_timeout={WAIT_S * 1000}"}
    return pooled(connect_args=waits, pool_pre_ping=True)


@contextmanager
def transaction(url: URL, **options: object) -> Iterator[Connection]:
    """A connection of its own, committed at the end. `options` are its execution options."""
    if is_sqlite(url):
        engine = _engine(url, poolclass=NullPool)
        event.listen(engine, "connect", partial(_set, SQLITE_PRAGMAS))
    else:
        engine = _engine(url, poolclass=NullPool, connect_args={"connect_timeout": WAIT_S})
    with engine.execution_options(**options).begin() as connection:
        yield connection


def empty_write_ahead_log(connection: Connection) -> bool:
    """Move what is in SQLite's log into the database file. False if a long read prevents that."""
    if not is_sqlite(connection.engine.url):
        return True
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn what a database or a disk refuses into one sentence, which starts with `failure`."""
    try:
        yield
    except DBAPIError as error:
        raise StorageError(f"{failure}: {cause_of(error)}") from error
    except OSError as error:
        raise StorageError(f"{failure}: {error.strerror}") from error


def cause_of(error: Exception) -> str:
    """The driver's first line. PostgreSQL quotes rows in the lines after it."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def _set(pragmas: tuple[str, ...], connection: sqlite3.Connection, _record: object) -> None:
    for pragma in pragmas:
        connection.execute(f"PRAGMA {pragma}")
