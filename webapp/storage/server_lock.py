"""A lock that running servers share, and that a restore must have to itself.

It belongs to a connection, so it is gone once its holder is, however that ends. On PostgreSQL it is
an advisory lock, which servers on other machines see. On SQLite it is the lock of an empty database
beside the site's.
"""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Engine, StaticPool, create_engine
from sqlalchemy.exc import OperationalError

from webapp.storage.engines import WAIT_S, file_url, is_sqlite
from webapp.storage.location import StorageError

LOCK_FILE = "server.lock"
RENEW_EVERY_S = 5  # A restart of PostgreSQL drops the lock.
KEEP = "PRAGMA locking_mode = EXCLUSIVE"  # SQLite then keeps whatever lock it takes.
SHARE = {
    "sqlite": (KEEP, "SELECT count(*) + 1 FROM sqlite_master"),
    "postgresql": ("SELECT pg_try_advisory_lock_shared(2)",),  # Migrations take number 1.
}
TAKE = {
    "sqlite": (KEEP, "BEGIN EXCLUSIVE", "SELECT 1"),
    "postgresql": ("SELECT pg_try_advisory_lock(2)",),
}


class ServerLock:
    """One process's hold on the lock of a database."""

    def __init__(self, url: URL) -> None:
        if is_sqlite(url):
            url = file_url(Path(url.database or "").with_name(LOCK_FILE))
        options = {"timeout": 0, "check_same_thread": False}
        self._engine: Engine = create_engine(
            url,
            poolclass=StaticPool,
            isolation_level="AUTOCOMMIT",
            connect_args=options if is_sqlite(url) else {"connect_timeout": WAIT_S},
        )

    def share(self) -> None:
        """Mark the site as being served. Repeating it is harmless."""
        if not self._got(SHARE):
            raise StorageError("This site is being restored. Start it when that has finished.")

    def take(self) -> None:
        """Keep servers out."""
        if not self._got(TAKE):
            raise StorageError(
                "Nothing was restored, because this site's server, or another restore, is running."
                " Stop it, then try again."
            )

    def close(self) -> None:
        """Let go."""
        self._engine.dispose()

    def _got(self, statements: dict[str, tuple[str, ...]]) -> bool:
        try:
            with self._engine.connect() as connection:
                *first, last = statements[connection.dialect.name]
                for statement in first:
                    connection.exec_driver_sql(statement)
                return bool(connection.exec_driver_sql(last).scalar())
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                return False
            raise
