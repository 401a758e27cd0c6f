"""What may be done to an account that holds children's records."""

from sqlalchemy import func, select

from webapp.accounts import signals
from webapp.accounts.tables import Person
from webapp.features.clinic.tables import Access, ChildClinician
from webapp.messages import N_, InputError
from webapp.storage.database import db


def connect() -> None:
    """Have a say in every password reset and deletion of an account."""
    signals.checking_records.connect(holds_records)
    signals.password_reset.connect(log_reset)
    signals.checking_erasure.connect(refuse_to_orphan)


def holds_records(person: Person) -> bool:
    """Whether the account opens children's records, or would after a change of role."""
    return person.may_keep_records or bool(_children_of(person))


def log_reset(person: Person) -> None:
    """Whoever used the link now acts as this person, so every record of theirs says so."""
    line = {"actor_id": person.id, "actor_name": person.name, "action": "reset", "detail": ""}
    db.session.add_all(Access(child_id=child_id, **line) for child_id in _children_of(person))


def refuse_to_orphan(person: Person) -> None:
    """Nobody could open or delete a record that had lost its last clinician."""
    alone = (
        select(ChildClinician.child_id)
        .where(ChildClinician.child_id.in_(_children_of(person)))
        .group_by(ChildClinician.child_id)
        .having(func.count() == 1)
    )
    if db.session.scalar(alone.limit(1)):
        raise InputError(
            N_(
                "This account is the only clinician of a child’s record. "
                "That record must first be shared with a colleague, or deleted."
            )
        )


def _children_of(person: Person) -> list[str]:
    theirs = select(ChildClinician.child_id).filter_by(clinician_id=person.id)
    return list(db.session.scalars(theirs))
