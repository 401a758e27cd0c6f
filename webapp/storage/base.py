"""What tables are made of. Every type here means the same on SQLite and PostgreSQL."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Any

from sqlalchemy import JSON, DateTime, Dialect, ForeignKey, MetaData, String, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column

ID_LENGTH = 32
# Column info for what a person's export leaves out.
SECRET = {"secret": True}


def now() -> datetime:
    """The time in UTC."""
    return datetime.now(UTC)


def new_id() -> str:
    """Random, so that it is never used again after a deletion and needs no sequence."""
    return secrets.token_hex(ID_LENGTH // 2)


class UtcTime(TypeDecorator[datetime]):
    """An instant. SQLite keeps no time zone, so it is stored in UTC without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


Id = Annotated[str, mapped_column(String(ID_LENGTH), primary_key=True, default=new_id)]
CreatedAt = Annotated[datetime, mapped_column(default=now)]
# Whose row it is. Such rows are exported and deleted with the person, and follow a guest.
PersonId = Annotated[str, mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)]


class Base(DeclarativeBase):
    """Constraints have predictable names, which migrations need in order to change them."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012 (SQLAlchemy's own attribute)
        str: Text,
        datetime: UtcTime,
        dict[str, Any]: JSON(none_as_null=True),
        list[dict[str, Any]]: JSON,
    }
