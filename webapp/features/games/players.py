"""Who is playing: the visitor, or a clinic's child, beside their clinician or by a home link."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Select, select

from webapp.accounts.identity import visitor
from webapp.accounts.tables import digest
from webapp.features.classroom.tables import Classroom, Student
from webapp.features.clinic.access import own_children, require_consent
from webapp.features.games.tables import HomeLink, Round, Task
from webapp.messages import N_, InputError
from webapp.storage.database import db

WITHDRAWN = N_("This link no longer works. Ask your child’s clinician for a new one.")
NOT_YOURS = N_("This game cannot be played here any more. Reload the page.")


@dataclass(frozen=True)
class Player:
    """`seat` is what the browser sends with each request to be this player again."""

    person_id: str | None = None
    child_id: str | None = None
    seat: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """The child's or the person's."""
        return self.child_id or self.person_id or ""

    @property
    def at_home(self) -> bool:
        """Whether they came by a home link."""
        return "home" in self.seat

    @property
    def rounds(self) -> ColumnElement[bool]:
        """Which rounds are theirs."""
        if self.child_id:
            return Round.child_id == self.child_id
        return Round.person_id == self.person_id

    def tasks(self) -> Select[Task]:
        """The games that they have been given, the newest first."""
        tasks = select(Task).order_by(Task.created_at.desc())
        if self.child_id:
            return tasks.filter_by(child_id=self.child_id)
        places = select(Student).filter_by(person_id=self.person_id)
        places = places.join(Classroom).where(Classroom.archived_at.is_(None))
        for_them = Task.student_id.is_(None) | (Task.student_id == Student.id)
        return tasks.where(places.where(Student.class_id == Task.class_id, for_them).exists())


def find_player(seat: Mapping[str, object]) -> Player:
    """Checked afresh on every turn, so a withdrawn link or consent stops a game under way."""
    match dict(seat.items()):
        case {"home": str(token)}:
            named = select(HomeLink).filter_by(token_digest=digest(token))
            link = db.session.scalar(named)
            if not (link and link.child.consent_on):
                raise InputError(WITHDRAWN)
            return Player(child_id=link.child_id, seat={"home": token})
        case {"child": str(child_id)}:
            child = db.session.scalar(own_children().filter_by(id=child_id))
            if not child:
                raise InputError(NOT_YOURS)
            require_consent(child)
            return Player(child_id=child.id, seat={"child": child.id})
    return Player(person_id=visitor().id)
