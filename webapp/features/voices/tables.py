"""Installed native recordings, and how far each installation has come."""

from datetime import datetime, timedelta

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.storage.base import Base, CreatedAt, Id, now

# An installation reports far more often than this, so a silent one has been stopped.
STALLED = timedelta(minutes=1)


class Voice(Base):
    """The recordings from one folder or address. Of `total` names, `tried` have been looked for."""

    __tablename__ = "voices"

    id: Mapped[Id]
    address: Mapped[str] = mapped_column(unique=True)
    credit: Mapped[str]
    added_at: Mapped[CreatedAt]
    total: Mapped[int] = mapped_column(default=0)
    tried: Mapped[int] = mapped_column(default=0)
    installed: Mapped[int] = mapped_column(default=0)
    working_at: Mapped[datetime | None]  # When the installation under way last reported.
    failure: Mapped[str | None]
    revision: Mapped[int] = mapped_column()

    # An installation whose row another has claimed or removed fails at its next commit.
    __mapper_args__ = {"version_id_col": revision}  # noqa: RUF012 (SQLAlchemy's own attribute)

    @property
    def is_installing(self) -> bool:
        """Whether some process is adding to it now."""
        return self.working_at is not None and now() - self.working_at < STALLED


class NativeRecording(Base):
    """A file as it came. With no `audio`, the source has none that can be used for this name."""

    __tablename__ = "native_recordings"

    name: Mapped[str] = mapped_column(primary_key=True)  # 妈妈, or ma1.
    voice_id: Mapped[str] = mapped_column(
        ForeignKey("voices.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    audio: Mapped[bytes | None]

    voice: Mapped[Voice] = relationship()
