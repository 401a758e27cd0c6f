"""Opening and closing a sitting."""

from collections.abc import Iterable

from sqlalchemy import select

from webapp.accounts.identity import stored_visitor, visitor
from webapp.accounts.tables import Person
from webapp.mandarin.drill import Item
from webapp.practice import review
from webapp.practice.tables import Sitting
from webapp.storage.base import now
from webapp.storage.database import db


def open_sitting(
    kind: str, title: str, items: Iterable[Item], *, withholds: bool = False
) -> Sitting:
    """Fix these items for the visitor, closing their last sitting of this kind. Commits.

    `title` is an `N_` sentence.
    """
    person = stored_visitor()
    earlier = select(Sitting).filter_by(person_id=person.id, kind=kind, closed_at=None)
    for sitting in db.session.scalars(earlier).all():
        close_sitting(sitting)
    fields = [vars(item) for item in items]
    sitting = Sitting(
        person_id=person.id, kind=kind, title=title, withholds=withholds, items=fields
    )
    db.session.add(sitting)
    db.session.commit()
    return sitting


def own_sitting(sitting_id: str) -> Sitting:
    """The visitor's sitting, or a 404."""
    own = select(Sitting).filter_by(id=sitting_id, person_id=visitor().id)
    return db.one_or_abort(own)


def close_sitting(sitting: Sitting) -> None:
    """Take no more attempts, and let those that were withheld be seen and counted. Commits."""
    db.session.get_one(Person, sitting.person_id).lock()
    db.session.refresh(sitting)
    review.count(*(attempt for attempt in sitting.attempts if attempt.withheld))
    sitting.closed_at = sitting.closed_at or now()
    db.session.commit()
