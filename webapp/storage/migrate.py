"""Bring a database up to the current tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import DatabaseError

from webapp.storage.location import StorageError

# Servers that start together take turns, and an interrupted migration leaves nothing behind.
LOCKS = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "SELECT pg_advisory_xact_lock(1)"}


def migrate(url: URL) -> None:
    """Run the migrations that the database lacks, in one transaction."""
    try:
        with alembic_config(url) as config:
            command.upgrade(config, "head")
    except DatabaseError as error:
        raise StorageError(f"Cannot open the database {url.database}: {error.orig}") from error
    except CommandError as error:
        raise StorageError(
            f"The database {url.database} is from a newer Tonetrace. Upgrade this one. ({error})"
        ) from error


@contextmanager
def alembic_config(url: URL) -> Iterator[Config]:
    """Alembic's settings, holding a locked connection of their own.

    That connection leaves SQLite's foreign keys off. SQLite alters a table by copying and
    dropping it, and with them on the drop would delete every row that refers to it.
    """
    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql(LOCKS[connection.dialect.name])
        config = Config(attributes={"connection": connection})
        folder = Path(__file__).with_name("migrations")
        config.set_main_option("script_location", str(folder).replace("%", "%%"))
        yield config
