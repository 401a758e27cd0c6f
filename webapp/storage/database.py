"""The connection. `db.session` lasts for one request or socket event; whoever writes, commits."""

import secrets
from contextlib import suppress
from typing import TypeVar

from flask import Flask, abort, current_app, g
from sqlalchemy import Engine, Select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from webapp.storage.engines import database_url, empty_write_ahead_log, site_engine
from webapp.storage.location import data_folder
from webapp.storage.safety import migrate_safely, tidy_copies
from webapp.storage.tables import SiteValue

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


def init_app(app: Flask) -> None:
    """Open the database in `DATA`, bring it up to date, and take the secret key from it."""
    folder = app.config["DATA"] = data_folder(app.config.get("DATA"))
    url = database_url(folder)
    migrate_safely(url, folder)
    app.extensions["database"] = site_engine(url)
    app.teardown_appcontext(_close_session)
    with app.app_context():
        app.secret_key = _secret_key()


def purge_deleted() -> bool:
    """After committing a deletion, clear it out of safety copies and SQLite's write-ahead log.

    False if a long read kept the log from being emptied: the next purge then does it.
    """
    tidy_copies(db.engine, current_app.config["DATA"])
    with db.engine.connect() as connection:
        return empty_write_ahead_log(connection)


def _close_session(_error: object) -> None:
    if session := g.pop("database_session", None):
        session.close()


def _secret_key() -> str:
    """Of servers that start together, the first to offer a key decides it."""
    if not db.session.get(SiteValue, "secret_key"):
        with suppress(IntegrityError), Session(db.engine) as session, session.begin():
            session.add(SiteValue(name="secret_key", value=secrets.token_hex(32)))
    return db.session.get_one(SiteValue, "secret_key").value
