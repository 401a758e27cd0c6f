"""Play, kept apart from practice and from assessment. No audio is stored."""

from datetime import date
from typing import Any

from sqlalchemy import ForeignKey, Index, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.features.classroom.tables import Classroom, Student
from webapp.features.clinic.tables import Child
from webapp.storage.base import SECRET, Base, CreatedAt, Id


def _part_of(table: str, *, index: bool = True, key: bool = False) -> Any:
    parent = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return mapped_column(parent, index=index, primary_key=key)


class Task(Base):
    """A game given to a clinic's child, to a class, or to one student in it."""

    __tablename__ = "game_tasks"

    id: Mapped[Id]
    child_id: Mapped[str | None] = _part_of("children")
    class_id: Mapped[str | None] = _part_of("classes")
    student_id: Mapped[str | None] = _part_of("students")
    level: Mapped[str | None]  # None follows the player.
    tones: Mapped[str]  # A digit for each tone to work on.
    rounds: Mapped[int]  # The aim. Play goes on past it.
    created_at: Mapped[CreatedAt]

    classroom: Mapped[Classroom | None] = relationship()
    student: Mapped[Student | None] = relationship()


class Round(Base):
    """A few steps in a row, played by a person or by a clinic's child."""

    __tablename__ = "game_rounds"
    __table_args__ = (Index(None, "person_id", "created_at"), Index(None, "child_id", "created_at"))

    id: Mapped[Id]
    person_id: Mapped[str | None] = _part_of("people", index=False)
    child_id: Mapped[str | None] = _part_of("children", index=False)
    level: Mapped[str]
    automatic_level: Mapped[str]  # The one that suited the player when this round was dealt.
    steps: Mapped[list[dict[str, Any]]]  # The fields of each Step.
    at_home: Mapped[bool]
    day: Mapped[date]  # Where the player is.
    earned: Mapped[bool] = mapped_column(default=False)  # Enough was tried for a sticker.
    created_at: Mapped[CreatedAt]

    turns: Mapped[list[Turn]] = relationship(order_by="Turn.created_at", passive_deletes=True)


class TaskRound(Base):
    """Says that a round fits a task, and so counts towards it once it is earned."""

    __tablename__ = "game_task_rounds"

    task_id: Mapped[str] = _part_of("game_tasks", index=False, key=True)
    round_id: Mapped[str] = _part_of("game_rounds", key=True)


class Turn(Base):
    """One try at a step in which a voice was heard."""

    __tablename__ = "game_turns"

    id: Mapped[Id]  # Chosen by the browser.
    round_id: Mapped[str] = _part_of("game_rounds")
    position: Mapped[int]
    stars: Mapped[int]
    settled: Mapped[bool] = mapped_column(server_default=true())  # Plainly a pass or a miss.
    tone: Mapped[int | None]  # The one asked for, if a word of one syllable was scored.
    centre_st: Mapped[float | None]  # With `span_st`, what it showed of the player's range.
    span_st: Mapped[float | None]
    seconds: Mapped[float]  # Of play, since the turn before.
    created_at: Mapped[CreatedAt]


class HomeLink(Base):
    """Opens one child's games, and nothing else, until it is withdrawn or replaced."""

    __tablename__ = "home_links"

    id: Mapped[Id]
    child_id: Mapped[str] = mapped_column(
        ForeignKey("children.id", ondelete="CASCADE"), unique=True
    )
    token_digest: Mapped[str] = mapped_column(unique=True, info=SECRET)
    created_at: Mapped[CreatedAt]

    child: Mapped[Child] = relationship()
