"""Repeating, in a copy of a site, the deletions that were made after the copy was."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, MetaData, Row, bindparam, delete, insert, select

from webapp.storage.schema import marked_columns
from webapp.storage.tables import Deletion

Deletions = Sequence[Row[*tuple[Any, ...]]]


def repeat_deletions(copy: Connection, deletions: Deletions) -> int:
    """Delete these rows, what cascades from them and what was derived from them, and count them.

    The copy may be at an older revision.
    """
    known = set(copy.scalars(select(Deletion.id)))
    if not (news := [deletion for deletion in deletions if deletion.id not in known]):
        return 0
    stored = MetaData()
    stored.reflect(copy)
    deleted = 0
    for table in stored.sorted_tables:
        if ids := [{"row": new.row_id} for new in news if new.table_name == table.name]:
            (key,) = table.primary_key
            deleted += copy.execute(delete(table).where(key == bindparam("row")), ids).rowcount
    for column in marked_columns("stale"):
        if column.table.name in stored.tables:
            copy.execute(delete(column.table).where(column.info["stale"]()))
    copy.execute(insert(Deletion), [new._asdict() for new in news])
    return deleted
