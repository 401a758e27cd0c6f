"""Bring a database up to the current tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection

from webapp.storage.engines import transaction
from webapp.storage.location import StorageError

MIGRATIONS = Path(__file__).with_name("migrations")
# Servers that start together take turns, and an interrupted migration leaves nothing behind.
# SQLite alters a table by copying and dropping it, and with foreign keys on the drop would delete
# every row that refers to it.
OPENINGS = {
    "sqlite": ("PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE"),
    "postgresql": ("SELECT pg_advisory_xact_lock(1)",),
}


def migrate(url: URL, target: str = "head", before: Callable[[str], object] | None = None) -> None:
    """Run the migrations that the database lacks, in one transaction.

    If they will change a database that is in use, `before` is first called with its revision.
    """
    with alembic_config(url) as config:
        scripts = ScriptDirectory.from_config(config)
        revision = revision_of(config.attributes["connection"])
        if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
            raise StorageError("That database is from a newer Tonetrace. Upgrade this one.")
        if before and revision and revision != scripts.get_current_head():
            before(revision)
        command.upgrade(config, target)


def revision_of(connection: Connection) -> str | None:
    """The last migration that it has had, or None if it holds no site."""
    return MigrationContext.configure(connection).get_current_revision()


@contextmanager
def alembic_config(url: URL) -> Iterator[Config]:
    """Alembic's settings, holding a locked connection of their own."""
    with transaction(url) as connection:
        for statement in OPENINGS[connection.dialect.name]:
            connection.exec_driver_sql(statement)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        yield config
