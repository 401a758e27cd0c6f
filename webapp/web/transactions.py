"""A request that changes something is one transaction, which is committed here and only once."""

from collections.abc import Callable

from flask import Flask, Response, session
from flask.typing import ResponseReturnValue
from sqlalchemy import event, inspect, update
from sqlalchemy.orm import ORMExecuteState, Session

from webapp.storage.base import Base
from webapp.storage.database import db
from webapp.web.receipts import Sending, replace_session
from webapp.web.security import check_csrf, is_change


class TransactionalFlask(Flask):
    """Commits what a view changed if it answers with success, and otherwise undoes it.

    The request's receipt is in the same transaction. So when two copies run at once, on any
    workers, one commits. The other fails, or finds nothing left to do, and gives the same answer.
    """

    def dispatch_request(self) -> ResponseReturnValue:
        if not is_change():
            return super().dispatch_request()
        sending, cookie = Sending(), dict(session)
        if first := sending.first_answer():
            return first
        check_csrf()
        try:
            response = self.make_response(super().dispatch_request())
            if _keep(sending, response):
                return response
        except Exception:
            rollback()
            replace_session(cookie)
            if first := sending.first_answer():
                return first
            raise
        rollback()
        return sending.first_answer() or response


def after_commit(step: Callable[[], object]) -> None:
    """Put off what cannot be undone, such as telling an open page. Equal steps run once."""
    db.session.info.setdefault("steps", {})[step] = None


def commit() -> None:
    """Commit, then run the steps that waited for it.

    Commands and background work call it. A view does not: `TransactionalFlask` does.
    """
    db.session.commit()
    for step in db.session.info.pop("steps", {}):
        step()


def rollback() -> None:
    """Undo the changes, and forget the steps."""
    db.session.rollback()
    db.session.info.clear()


def lock(row: Base) -> None:
    """Wait for other changes to the row, read afresh, and keep others out until the commit.

    An update does that on every database; SQLite has no SELECT FOR UPDATE.
    """
    (key,), (value,) = inspect(type(row)).primary_key, inspect(row).identity or ()
    db.session.flush()
    db.session.execute(update(key.table).where(key == value).values({key: key}))
    db.session.expire_all()


def _keep(sending: Sending, response: Response) -> bool:
    """A request that changes nothing gets no receipt, or any stranger could fill the table."""
    if response.status_code >= 400:
        return False
    db.session.flush()
    if not db.session.info.get("has_written"):
        return False
    sending.keep(response)
    commit()
    return True


@event.listens_for(Session, "after_flush")
def _note_flush(flushed: Session, _context: object) -> None:
    flushed.info["has_written"] = True


@event.listens_for(Session, "do_orm_execute")
def _note_statement(state: ORMExecuteState) -> None:
    if not state.is_select:
        state.session.info["has_written"] = True
