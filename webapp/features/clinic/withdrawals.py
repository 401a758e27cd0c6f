"""What a restore must not undo: a guardian's withdrawal of consent, and a clinician's removal."""

from sqlalchemy import Connection, delete, insert, select, update

from webapp.accounts.tables import Person
from webapp.features.clinic.tables import Child, ChildClinician


def carry_over(site: Connection, copy: Connection) -> None:
    """Give each record in the copy the consent and the clinicians that it has on the site.

    If all of those are newer than the copy, the old ones stay, or nobody could open or delete it.
    """
    children, people = set(copy.scalars(select(Child.id))), set(copy.scalars(select(Person.id)))
    for child_id, day, by in site.execute(select(Child.id, Child.consent_on, Child.consent_by)):
        copy.execute(update(Child).filter_by(id=child_id).values(consent_on=day, consent_by=by))
    access = site.execute(select(ChildClinician)).mappings()
    kept = [dict(r) for r in access if r["child_id"] in children and r["clinician_id"] in people]
    for child_id in {row["child_id"] for row in kept}:
        copy.execute(delete(ChildClinician).filter_by(child_id=child_id))
    if kept:
        copy.execute(insert(ChildClinician), kept)
