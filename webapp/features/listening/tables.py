"""Answers to listening questions."""

from datetime import date

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage.base import Base, CreatedAt, Id, PersonId


class ListeningAnswer(Base):
    """What a person chose on hearing a sound."""

    __tablename__ = "listening_answers"
    __table_args__ = (Index(None, "person_id", "day", "created_at"),)

    id: Mapped[Id]
    person_id: Mapped[PersonId] = mapped_column(index=False)
    created_at: Mapped[CreatedAt]
    day: Mapped[date]  # The listener's own date.
    drill: Mapped[str]
    answer: Mapped[int]  # With `chosen`, a place among the drill's choices.
    chosen: Mapped[int]
