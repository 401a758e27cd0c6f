"""What the site remembers of the forms that it has acted on."""

from sqlalchemy.orm import Mapped, mapped_column

from webapp.storage.base import Base, CreatedAt


class Receipt(Base):
    """A request that changed something. Only the same request can find it, or read its answer."""

    __tablename__ = "receipts"

    id: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[CreatedAt] = mapped_column(index=True)
    answer: Mapped[bytes | None]  # Encrypted, and None once it has expired.
