"""Storing a recording once, however often the browser sends it.

The browser chooses a recording's id, and keeps it when it has to send the recording again.
"""

import re
from collections.abc import Callable
from typing import TypeVar

from webapp.messages import InputError
from webapp.storage.base import Base
from webapp.storage.database import db
from webapp.web.errors import MALFORMED

RECORDING_ID = re.compile(r"[0-9a-f]{32}")

Row = TypeVar("Row", bound=Base)


def store_once[Row: Base](table: type[Row], id_: str, add: Callable[[], Row], **owner: str) -> Row:
    """The row with this id: the one stored earlier, or else the one that `add` adds.

    `owner` gives the column that ties the row to its owner, as in `visit_id=visit.id`. An id that
    another owner has used is refused. The caller holds the owner's lock, so copies that arrive
    together take turns.
    """
    row = db.session.get(table, id_)
    if row is None:
        row = add()
    elif any(getattr(row, column) != value for column, value in owner.items()):
        raise InputError(MALFORMED)
    db.session.flush()
    return row
