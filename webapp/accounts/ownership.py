"""A person's data is all that deleting them would delete, so a new table needs no code here."""

from sqlalchemy import ColumnElement, Table, and_, delete, exists, or_, select, update

from webapp.accounts import identity, signals
from webapp.accounts.tables import Person
from webapp.messages import N_, InputError
from webapp.storage.database import db, purge_deleted
from webapp.storage.schema import all_tables
from webapp.storage.tables import Deletion
from webapp.web.transactions import after_commit


def visible_rows(person_id: str) -> dict[Table, ColumnElement[bool]]:
    """For each table that has any, which rows are the person's and not withheld from them."""
    people = all_tables().tables[Person.__tablename__]
    owned: dict[Table, ColumnElement[bool]] = {people: people.c.id == person_id}
    for table in all_tables().sorted_tables:
        routes = [
            key.parent.in_(select(key.column).where(owned[key.column.table]))
            for key in table.foreign_keys
            if key.ondelete == "CASCADE" and key.column.table in owned
        ]
        if routes:
            shown = [~c.info["withheld"](table.c) for c in table.c if "withheld" in c.info]
            owned[table] = and_(or_(*routes), *shown)
    return owned


def adopt(guest: Person, person: Person) -> None:
    """Move a guest's rows to an account, whose own row stands where both have one."""
    guest.lock()
    person.lock()
    signals.adopting.send(person, guest=guest)
    db.session.flush()
    identity_tables = ("devices", "links")
    for table in all_tables().sorted_tables:
        if "person_id" in table.c and table.name not in identity_tables:
            theirs = table.alias()
            same = [theirs.c[c.name] == c for c in table.primary_key if c.name != "person_id"]
            clash = exists().where(theirs.c.person_id == person.id, *same)
            moved = update(table).where(table.c.person_id == guest.id, ~clash)
            db.session.execute(moved.values(person_id=person.id))
    person.voice = person.voice or guest.voice
    erase(guest)


def keep_an_administrator(leaving: Person) -> None:
    """Refuse to lose the last one. The update makes two who leave together take turns."""
    if leaving.role != "admin":
        return
    held = update(Person).filter_by(role="admin").values(role="admin").returning(Person.id)
    if not set(db.session.scalars(held)) - {leaving.id}:
        raise InputError(N_("A site needs an administrator. Give that role to someone else first."))


def erase(person: Person) -> None:
    """Delete the person and all that is theirs, from the database's files too."""
    keep_an_administrator(person)
    signals.checking_erasure.send(person)
    signals.erasing.send(person)
    devices = identity.devices_of(person)
    db.session.add(Deletion.of(person))
    db.session.execute(delete(Person).filter_by(id=person.id))
    identity.revoke(devices)
    after_commit(purge_deleted)
