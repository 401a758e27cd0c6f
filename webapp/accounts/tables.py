"""People, the browsers that act for them, and one-time links."""

import hashlib
from datetime import date, datetime, timedelta
from typing import Any, Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from webapp.messages import N_
from webapp.storage.base import SECRET, Base, CreatedAt, Id, PersonId, now

Role = Literal["guest", "learner", "teacher", "clinician", "admin"]
ROLE_NAMES: dict[Role, str] = {
    "guest": N_("Guest"),
    "learner": N_("Learner"),
    "teacher": N_("Teacher"),
    "clinician": N_("Clinician"),
    "admin": N_("Administrator"),
}
# An administrator has a clinic of their own, and no way into anyone else's.
RECORD_KEEPING_ROLES: tuple[Role, ...] = ("clinician", "admin")


def digest(token: str) -> str:
    """Tokens are stored as digests, so a copy of the database opens no account."""
    return hashlib.sha256(token.encode()).hexdigest()


class Person(Base):
    """Anyone who speaks. A guest is a person too; only a password needs a username."""

    __tablename__ = "people"

    id: Mapped[Id]
    role: Mapped[Role] = mapped_column(Text)
    name: Mapped[str] = mapped_column(default="")  # As they wrote it.
    username: Mapped[str | None] = mapped_column(unique=True)  # Folded, for signing in.
    password_hash: Mapped[str | None] = mapped_column(info=SECRET)
    voice: Mapped[dict[str, Any] | None]  # The fields of a VoiceProfile.
    utc_offset_min: Mapped[int] = mapped_column(default=0)  # At their latest attempt.
    created_at: Mapped[CreatedAt]
    active_at: Mapped[CreatedAt]

    @property
    def is_guest(self) -> bool:
        """A guest has progress like anyone else, but their audio is never stored."""
        return self.role == "guest"

    @property
    def may_keep_records(self) -> bool:
        """Whether they may add children's records, and open those that list them."""
        return self.role in RECORD_KEEPING_ROLES

    def today(self) -> date:
        """The date where they are."""
        return (now() + timedelta(minutes=self.utc_offset_min)).date()

    def lock(self) -> None:
        """Wait for other changes to their data, and keep further ones out until the commit.

        An update does that on every database; SQLite has no SELECT FOR UPDATE.
        """
        session = Session.object_session(self)
        assert session
        self.active_at = now()
        session.flush()
        session.refresh(self)


class Device(Base):
    """A browser whose cookie holds a token for a person. Deleting the row signs it out."""

    __tablename__ = "devices"

    token_digest: Mapped[str] = mapped_column(primary_key=True, info=SECRET)
    person_id: Mapped[PersonId]
    created_at: Mapped[CreatedAt]

    person: Mapped[Person] = relationship(lazy="joined", innerjoin=True)


class Link(Base):
    """An address that works once: an invitation to a `role`, or a reset for a `person`."""

    __tablename__ = "links"

    id: Mapped[Id]
    token_digest: Mapped[str] = mapped_column(unique=True, info=SECRET)
    purpose: Mapped[Literal["setup", "invitation", "reset"]] = mapped_column(Text)
    role: Mapped[Role | None] = mapped_column(Text)
    person_id: Mapped[PersonId | None]
    note: Mapped[str] = mapped_column(default="")
    expires_at: Mapped[datetime]

    person: Mapped[Person | None] = relationship()
