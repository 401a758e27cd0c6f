"""Copies of a whole site. A copy is one SQLite file, whichever engine the site is on."""

import os
from pathlib import Path

from sqlalchemy import JSON, URL, Connection, MetaData, delete, insert, select

from webapp.storage.engines import file_url, is_sqlite, transaction
from webapp.storage.location import StorageError
from webapp.storage.migrate import migrate, revision_of
from webapp.storage.model_files import keep_models

BATCH_ROWS = 100  # A row may hold a recording.


def write_copy(url: URL, path: Path, models: Path | None = None) -> None:
    """Copy the database as it is at one instant, holding up nobody, and the models in a folder.

    The file is private, and has its name only once it is whole and on the disk.
    """
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        _fill(url, partial)
        if models:
            with transaction(file_url(partial)) as copy:
                keep_models(copy, models)
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def replace_rows(source: Connection, target: Connection) -> None:
    """Give the target the source's rows in place of its own. Both are at one revision."""
    theirs, ours = _stored_tables(source), _stored_tables(target)
    # A PostgreSQL database may also hold tables of other programs.
    tables = [table for table in ours.sorted_tables if table.name in theirs.tables]
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        everything = select(theirs.tables[table.name]).execution_options(yield_per=BATCH_ROWS)
        for rows in source.execute(everything).mappings().partitions():
            batch = [{name: _portable(value) for name, value in row.items()} for row in rows]
            target.execute(insert(table), batch)


def _fill(url: URL, path: Path) -> None:
    isolation = "AUTOCOMMIT" if is_sqlite(url) else "REPEATABLE READ"
    with transaction(url, isolation_level=isolation) as source:
        if not (revision := revision_of(source)):
            raise StorageError(f"There is no Tonetrace site in {url.database}.")
        if is_sqlite(url):  # It leaves out free pages, and so whatever was deleted.
            source.exec_driver_sql("VACUUM INTO ?", (str(path),))
            return
        migrate(file_url(path), revision)
        with transaction(file_url(path)) as copy:
            replace_rows(source, copy)


def _stored_tables(connection: Connection) -> MetaData:
    """The tables as the database has them, which before a migration is not as they are declared."""
    tables = MetaData()
    tables.reflect(connection)
    for table in tables.tables.values():
        for column in table.c:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=bool(column.nullable))
    return tables


def _portable(value: object) -> object:
    """SQLite's text can hold a null character, and PostgreSQL's cannot."""
    return value.replace("\0", "\N{REPLACEMENT CHARACTER}") if isinstance(value, str) else value
