"""What a list's maker adds to a word. A row never changes, so copies of a list share it."""

from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage.base import Base, Id, PersonId


class ListRecording(Base):
    """A word said as a model."""

    __tablename__ = "list_recordings"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    flac: Mapped[bytes] = mapped_column(deferred=True)


class ListPicture(Base):
    """A picture shown with a word."""

    __tablename__ = "list_pictures"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    webp: Mapped[bytes] = mapped_column(deferred=True)
