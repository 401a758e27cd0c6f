"""What the site keeps about itself."""

from sqlalchemy import inspect
from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage.base import Base, CreatedAt, Id


class SiteValue(Base):
    """A named value of the whole site, such as its secret key."""

    __tablename__ = "site_values"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Deletion(Base):
    """A row that was deleted for good, so that no restore brings it back. Only its id is left."""

    __tablename__ = "deletions"

    id: Mapped[Id]
    table_name: Mapped[str]
    row_id: Mapped[str]
    deleted_at: Mapped[CreatedAt]

    @classmethod
    def of(cls, row: Base) -> Deletion:
        """Add it in the transaction that deletes the row, whose key must be one column."""
        (row_id,) = inspect(row).identity or ()
        return cls(table_name=row.__tablename__, row_id=row_id)


class ModelFile(Base):
    """A copy of a file of the site's own scoring models, so that every backup holds them."""

    __tablename__ = "model_files"

    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]
