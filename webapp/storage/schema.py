"""Every table of the site. Each package keeps its own in a module named `tables`."""

from functools import cache
from importlib import import_module
from pathlib import Path

from sqlalchemy import MetaData

from webapp.storage.base import Base


@cache
def all_tables() -> MetaData:
    """The tables, whether or not anything has imported them yet."""
    for path in sorted(Path(__file__).parents[1].glob("*/tables.py")):
        import_module(f"webapp.{path.parent.name}.tables")
    return Base.metadata
