"""Putting a backup in a site's place."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, func, select
from sqlalchemy.dialects.sqlite import insert

from webapp.storage.base import now
from webapp.storage.copying import BATCH_ROWS, replace_rows
from webapp.storage.deletions import repeat_deletions
from webapp.storage.engines import explained, file_url, is_sqlite, transaction
from webapp.storage.location import models_folder
from webapp.storage.migrate import migrate
from webapp.storage.model_files import kept_models, write_models
from webapp.storage.safety import safety_copy
from webapp.storage.schema import all_tables, marked_columns
from webapp.storage.tables import Deletion, SiteValue


@dataclass(frozen=True)
class Restored:
    """What a restore did."""

    left_out: int  # Of the backup's people and records, those deleted from the site since.
    replaced: Path | None  # A copy of the site as it was.
    models: Path | None  # Where the backup's own scoring models were put.


def restore_site(
    backup: Path, url: URL, folder: Path, carry_over: Callable[[Connection, Connection], None]
) -> Restored:
    """Replace every row of a migrated database in one transaction. The backup is only read.

    `carry_over` takes the site and a copy of the backup, and puts into that what must outlast this.
    """
    staged = safety_copy(file_url(backup), folder, "restoring")
    try:
        with explained("Nothing was restored"):
            migrate(file_url(staged))
            with transaction(url) as site, transaction(file_url(staged)) as copy:
                _keep_writers_out(site)
                replaced = None
                if holds_a_site(site):
                    label = f"before-restore-{now():%H%M%S%f}"
                    replaced = safety_copy(url, folder, label, models_folder())
                left_out = repeat_deletions(copy, site, site.execute(select(Deletion)).all())
                _carry_logs_over(site, copy)
                carry_over(site, copy)
                replace_rows(copy, site)
                files = kept_models(copy)
    finally:
        staged.unlink()
    models = (models_folder() or folder / "models") if files else None
    if models:
        with explained(f"The database was restored, but its models cannot be put in {models}"):
            write_models(files, models)
    return Restored(left_out, replaced, models)


def holds_a_site(connection: Connection) -> bool:
    """Whether a server has ever run on this database."""
    return bool(connection.scalar(select(func.count()).select_from(SiteValue)))


def _carry_logs_over(site: Connection, copy: Connection) -> None:
    """A restore must not erase the record of who did what since the backup."""
    for column in marked_columns("outlasts_restore"):
        for rows in site.execute(select(column.table)).mappings().partitions(BATCH_ROWS):
            copy.execute(insert(column.table).on_conflict_do_nothing(), list(map(dict, rows)))


def _keep_writers_out(site: Connection) -> None:
    """Otherwise another command, or a server of an older version, could write unnoticed."""
    if is_sqlite(site.engine.url):
        site.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        names = map(site.dialect.identifier_preparer.format_table, all_tables().sorted_tables)
        site.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
