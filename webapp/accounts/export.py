"""A person's data as a zip: a JSON file for each table, and a file for each recording."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from sqlalchemy import Column, ColumnElement, Engine, LargeBinary, Row, Table, select

from webapp.accounts.ownership import visible_rows

BATCH_ROWS = 100


class Pipe:
    """A file that cannot seek, emptied as the archive is sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._parts.append(data)
        return len(data)

    def flush(self) -> None: ...
    def close(self) -> None: ...

    def drain(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def archive(engine: Engine, person_id: str) -> Iterator[bytes]:
    """The zip, piece by piece: neither memory nor a temporary file ever holds all of it."""
    pipe = Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for table, owned in visible_rows(person_id).items():
            for _ in _write_table(zipped, engine, table, owned):
                yield pipe.drain()
    yield pipe.drain()


def _write_table(
    zipped: ZipFile, engine: Engine, table: Table, owned: ColumnElement[bool]
) -> Iterator[None]:
    """Pauses after each batch. A column of bytes is named for its files' extension."""
    files = [column for column in table.c if isinstance(column.type, LargeBinary)]
    fields = [c for c in table.c if not (isinstance(c.type, LargeBinary) or c.info.get("secret"))]
    with zipped.open(f"{table.name}.json", "w") as file:
        file.write(b"[")
        separator = "\n"
        for rows in _batches(engine, table, owned, fields):
            for row in rows:
                text = json.dumps(
                    row._asdict(), ensure_ascii=False, default=lambda t: t.isoformat()
                )
                file.write((separator + text).encode())
                separator = ",\n"
            yield
        file.write(b"\n]\n")
    for column in files:
        for rows in _batches(engine, table, owned, [*table.primary_key, column]):
            for *key, data in rows:
                zipped.writestr(f"{table.name}/{'-'.join(key)}.{column.name}", data, ZIP_STORED)
            yield


def _batches(
    engine: Engine, table: Table, owned: ColumnElement[bool], columns: list[Column[Any]]
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Each batch is a short read of its own, so a slow download holds up nobody's deletion."""
    first, *others = table.primary_key
    with engine.connect() as connection:
        keys = connection.scalars(select(first).where(owned).distinct()).all()
    for start in range(0, len(keys), BATCH_ROWS):
        batch = select(*columns).where(first.in_(keys[start : start + BATCH_ROWS]))
        with engine.connect() as connection:
            rows = connection.execute(batch.where(owned) if others else batch).all()
        yield rows
