"""The connection. `db.session` lasts for one request or socket event; whoever writes, commits."""

import json
import os
import secrets
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from flask import Flask, abort, current_app, g
from sqlalchemy import URL, Engine, Select, create_engine, event, make_url
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from webapp.storage.location import URL_VARIABLE, database_file
from webapp.storage.migrate import migrate
from webapp.storage.tables import SiteValue

SQLITE_PRAGMAS = (
    "busy_timeout = 4000",
    "foreign_keys = ON",
    "journal_mode = WAL",
    "synchronous = FULL",  # A commit survives a power cut.
    "secure_delete = ON",  # What is deleted is overwritten.
)

T = TypeVar("T")


class Database:
    """The current application's database."""

    @property
    def engine(self) -> Engine:
        """For work that outlives the request, or that needs no ORM."""
        engine: Engine = current_app.extensions["database"]
        return engine

    @property
    def session(self) -> Session:
        """Opened on first use, so that an audio chunk costs the database nothing."""
        if "database_session" not in g:
            g.database_session = Session(self.engine, expire_on_commit=False)
        session: Session = g.database_session
        return session

    def one_or_abort(self, query: Select[T]) -> T:
        """What the query finds, or a 404."""
        found = self.session.scalar(query)
        return abort(404) if found is None else found


db = Database()


def database_url(folder: str | Path | None) -> URL:
    """The database that the environment names, or else SQLite in the data folder."""
    if url := os.environ.get(URL_VARIABLE):
        return make_url(url)
    return URL.create("sqlite", database=str(database_file(folder)))


def init_app(app: Flask) -> None:
    """Open the database in `DATA`, bring it up to date, and take the secret key from it."""
    url = database_url(app.config.get("DATA"))
    migrate(url)
    engine = app.extensions["database"] = create_engine(
        url,
        hide_parameters=True,  # Logged errors hold no names or audio.
        json_serializer=partial(json.dumps, separators=(",", ":")),
    )
    if _is_sqlite(engine):
        event.listen(engine, "connect", _configure_sqlite)
    app.teardown_appcontext(_close_session)
    with app.app_context():
        app.secret_key = _secret_key()


def purge_deleted() -> bool:
    """After committing a deletion, clear its old pages out of SQLite's write-ahead log.

    False if a long read kept that from finishing: the next purge or a clean stop then does it.
    """
    if not _is_sqlite(db.engine):
        return True
    with db.engine.connect() as connection:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()


def _close_session(_error: object) -> None:
    if session := g.pop("database_session", None):
        session.close()


def _is_sqlite(engine: Engine) -> bool:
    return engine.dialect.name == "sqlite"


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _secret_key() -> str:
    """Every start offers a key, and the first one ever offered stays."""
    with suppress(IntegrityError), Session(db.engine) as session, session.begin():
        session.add(SiteValue(name="secret_key", value=secrets.token_hex(32)))
    return db.session.get_one(SiteValue, "secret_key").value
