"""Repeating, in a copy of a site, the deletions that were made after the copy was."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, MetaData, Row, bindparam, delete, exists, insert, select, update

from webapp.storage.schema import all_tables, marked_columns
from webapp.storage.tables import Deletion

Deletions = Sequence[Row[*tuple[Any, ...]]]


def repeat_deletions(copy: Connection, site: Connection, deletions: Deletions) -> int:
    """Delete these rows, what cascades from them and what was derived from them, and count them.

    The copy may be at an older revision.
    """
    known = set(copy.scalars(select(Deletion.id)))
    if not (news := [deletion for deletion in deletions if deletion.id not in known]):
        return 0
    stored = MetaData()
    stored.reflect(copy)
    _follow_moves(copy, site, stored, {new.row_id for new in news})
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


def _follow_moves(copy: Connection, site: Connection, stored: MetaData, gone: set[str]) -> None:
    """Rows that passed to someone else before the deletion, such as a class, pass in the copy too.

    If the copy is older than their new owner, they go with the old one.
    """
    for ours in all_tables().sorted_tables:
        if (table := stored.tables.get(ours.name)) is None or len(table.primary_key) != 1:
            continue
        (key,) = table.primary_key
        for owner in (each for each in table.foreign_keys if each.parent.name in ours.c):
            for row_id in copy.scalars(select(key).where(owner.parent.in_(gone))).all():
                present = select(ours.c[owner.parent.name]).where(ours.c[key.name] == row_id)
                if heir := site.scalar(present):
                    row = update(table).prefix_with("OR IGNORE").where(key == row_id)
                    known = exists().where(owner.column == heir)
                    copy.execute(row.where(known).values({owner.parent: heir}))
