"""Alembic runs this, on the connection that `webapp.storage.migrate` gives it."""

from typing import Literal

from alembic import context

from webapp.storage.base import UtcTime
from webapp.storage.schema import all_tables


def _plain_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration imports nothing of ours, so it stays true when our code changes."""
    return "sa.DateTime()" if kind == "type" and isinstance(item, UtcTime) else False


context.configure(
    connection=context.config.attributes["connection"],
    # Only comparing needs the tables, and importing them is slow.
    target_metadata=all_tables() if context.config.attributes.get("compare") else None,
    render_as_batch=True,
    render_item=_plain_type,
)
context.run_migrations()
