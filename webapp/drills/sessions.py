"""Opening and closing a drill session."""

from collections.abc import Iterable

from sqlalchemy import select

from webapp.accounts.identity import stored_visitor, visitor
from webapp.accounts.tables import Person
from webapp.drills import review
from webapp.drills.tables import DrillSession
from webapp.mandarin.drill import Item
from webapp.storage.base import now
from webapp.storage.database import db


def open_session(
    kind: str, title: str, items: Iterable[Item], *, withholds: bool = False
) -> DrillSession:
    """Fix these items for the visitor, closing their last drill session of this kind.

    `title` is an `N_` sentence.
    """
    person = stored_visitor()
    earlier = select(DrillSession).filter_by(person_id=person.id, kind=kind, closed_at=None)
    for drill_session in db.session.scalars(earlier).all():
        close_session(drill_session)
    fields = [vars(item) for item in items]
    drill_session = DrillSession(
        person_id=person.id, kind=kind, title=title, withholds=withholds, items=fields
    )
    db.session.add(drill_session)
    db.session.flush()
    return drill_session


def own_session(session_id: str) -> DrillSession:
    """The visitor's drill session, or a 404."""
    own = select(DrillSession).filter_by(id=session_id, person_id=visitor().id)
    return db.one_or_abort(own)


def close_session(drill_session: DrillSession) -> None:
    """Take no more attempts, and let those that were withheld be seen and counted."""
    db.session.get_one(Person, drill_session.person_id).lock()
    db.session.refresh(drill_session)
    review.count(*(attempt for attempt in drill_session.attempts if attempt.withheld))
    drill_session.closed_at = drill_session.closed_at or now()
    db.session.flush()
