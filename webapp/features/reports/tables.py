"""A clinician's reference group: Xu's network, and what it learns from."""

from statistics import fmean
from typing import Any

from sqlalchemy import JSON, ColumnElement, ForeignKey, func, select, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.drills.shares import Share
from webapp.features.clinic.tables import Visit
from webapp.storage.base import Base, CreatedAt, Id


def _lost_a_member() -> ColumnElement[bool]:
    members = select(func.count()).where(ReferenceMember.group_id == ReferenceGroup.id)
    return members.scalar_subquery() < ReferenceGroup.size


class ReferenceGroup(Base):
    """One clinician's, so that it tells them nothing of a child whom they may not open."""

    __tablename__ = "reference_groups"

    id: Mapped[Id]
    # It goes with their account, but is the children's data and so no part of its export.
    clinician_id: Mapped[str] = mapped_column(
        ForeignKey("people.id", ondelete="CASCADE"),
        unique=True,
        info={"withheld": lambda _row: true()},
    )
    created_at: Mapped[CreatedAt]
    size: Mapped[int] = mapped_column(info={"stale": _lost_a_member})
    # By each member's visit, the syllables recognised by a network trained without that child.
    hits: Mapped[dict[str, Any]]
    weights: Mapped[dict[str, Any] | None]  # A Perceptron's arrays, once training has ended.

    members: Mapped[list[ReferenceMember]] = relationship(
        order_by="ReferenceMember.visit_id", cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def fits_left(self) -> int:
        """One network without each child, then one with them all."""
        return self.size - len(self.hits) + (self.weights is None)

    @property
    def left_out(self) -> dict[ReferenceMember, Share]:
        """Once trained: each member, as recognised by the network that never heard them."""
        return {m: Share(self.hits[m.visit_id], len(m.tones)) for m in self.members}

    @property
    def accuracy(self) -> float:
        """Their mean, in which each child counts once."""
        return fmean(share.rate for share in self.left_out.values())


class ReferenceMember(Base):
    """One visit of a child with normal hearing, as it stood when the group was formed."""

    __tablename__ = "reference_members"

    group_id: Mapped[str] = mapped_column(
        ForeignKey("reference_groups.id", ondelete="CASCADE"), primary_key=True
    )
    visit_id: Mapped[str] = mapped_column(
        ForeignKey("visits.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    inputs: Mapped[list[list[float]]] = mapped_column(JSON, deferred=True)
    tones: Mapped[list[int]] = mapped_column(JSON)
    range_st: Mapped[float]

    visit: Mapped[Visit] = relationship(lazy="joined")

    @property
    def age_months(self) -> int:
        """The child's age at that visit."""
        return self.visit.child.age_months(self.visit.day)
