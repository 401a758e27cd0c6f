"""Every table of the site. Each package keeps its own in a module named `tables`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import Column, MetaData

from webapp.storage.base import Base


@cache
def all_tables() -> MetaData:
    """The tables, whether or not anything has imported them yet."""
    package = Path(__file__).parents[1]
    for path in sorted(package.rglob("tables.py")):
        import_module(".".join(["webapp", *path.relative_to(package).parent.parts, "tables"]))
    return Base.metadata


def marked_columns(mark: str) -> list[Column[Any]]:
    """The columns whose `info` has this key."""
    return [c for table in all_tables().sorted_tables for c in table.c if mark in c.info]
