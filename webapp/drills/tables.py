"""Attempts with their recordings, drill sessions, review cards and people's own lists."""

from dataclasses import replace
from datetime import date, datetime
from typing import Any, Literal

from flask_babel import gettext
from sqlalchemy import ColumnElement, ForeignKey, Index, Text
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.drills.verdicts import overall
from webapp.mandarin.target import Syllable, Target
from webapp.messages import Sentence
from webapp.scoring.result import Result
from webapp.storage.base import Base, CreatedAt, Id, PersonId

# How the ids of these drill sets begin. Attempts store them, so they cannot change.
SESSION_PREFIX = "sitting-"
ASSIGNMENT_PREFIX = "assignment-"


class DrillSession(Base):
    """A run of words fixed at its start, such as a review or a test, and the attempts on them."""

    __tablename__ = "sittings"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    kind: Mapped[str]
    title: Mapped[str]
    withholds: Mapped[bool]  # No verdict leaves the server until it is closed.
    started_at: Mapped[CreatedAt]
    closed_at: Mapped[datetime | None]
    items: Mapped[list[dict[str, Any]]]  # The fields of each Item.

    attempts: Mapped[list[Attempt]] = relationship(
        back_populates="drill_session", order_by="Attempt.created_at", passive_deletes=True
    )

    @property
    def set_id(self) -> str:
        """Its name as a drill set."""
        return SESSION_PREFIX + self.id


class Judged:
    """The columns of anything said and scored: a learner's attempt, or a child's token."""

    model_version: Mapped[str]
    status: Mapped[Literal["scored", "unscorable"]] = mapped_column(Text)
    accepted: Mapped[bool]
    # For statistics, a character a syllable. Nǐ hǎo said as ní hào is "33", "23", "24" and "cw".
    tones: Mapped[str]
    expected: Mapped[str]
    heard: Mapped[str]
    verdicts: Mapped[str]

    hanzi: Mapped[str]
    pinyin: Mapped[str]
    meaning: Mapped[str]
    syllables: Mapped[list[dict[str, Any]]]  # The fields of each Syllable, as it was asked.
    result: Mapped[dict[str, Any]]  # Result.to_json() in English, with "scale" and "sentences".

    @property
    def target(self) -> Target:
        """What was asked, whatever the lexicon says now."""
        syllables = (Syllable(**fields) for fields in self.syllables)
        return Target(
            tuple(replace(s, accepted=frozenset(s.accepted)) for s in syllables), self.hanzi
        )

    @target.setter
    def target(self, target: Target) -> None:
        self.hanzi, self.pinyin = target.hanzi, target.pinyin
        self.syllables = [vars(s) | {"accepted": sorted(s.accepted)} for s in target.syllables]
        self.tones = "".join(str(s.tone) for s in target.syllables)

    def keep_result(self, result: Result) -> None:
        """Fill in every column that comes from the scorer."""
        self.status, self.accepted = result.status, result.accepted
        self.expected = "".join(str(s.expected) for s in result.syllables)
        self.heard = "".join(str(s.heard) for s in result.syllables)
        self.verdicts = "".join(s.verdict[0] for s in result.syllables)
        self.result = result.to_json() | {
            "scale": vars(result.scale),
            "sentences": result.sentences,
        }

    def translated(self, english: str | None) -> str | None:
        """A reason, advice or hint from the result, in the visitor's language."""
        parts = self.result.get("sentences", {}).get(english, {"template": english})
        return english and Sentence(**parts).translated(gettext)


class Attempt(Judged, Base):
    """One try at saying something. It stands alone: no later edit of a set changes it."""

    __tablename__ = "attempts"
    __table_args__ = (
        # Totals by day, and ticks in sets, are each read from their index alone.
        Index(
            "ix_attempts_days", "person_id", "counted", "day", "accepted", "created_at", "verdicts"
        ),
        Index(
            "ix_attempts_ticks",
            *("person_id", "set_id", "counted", "position"),
            *("hanzi", "pinyin", "verdicts", "created_at"),
        ),
        Index(None, "person_id", "created_at"),
    )

    id: Mapped[Id]  # Chosen by the browser.
    person_id: Mapped[PersonId] = mapped_column(index=False)
    sitting_id: Mapped[str | None] = mapped_column(
        ForeignKey("sittings.id", ondelete="SET NULL"), index=True
    )
    set_id: Mapped[str | None]  # With `position`, where the word came from, unless it was typed.
    position: Mapped[int | None]
    exact: Mapped[bool] = mapped_column(default=False)  # As in the list that it came from.
    created_at: Mapped[CreatedAt]
    day: Mapped[date]  # The speaker's own date.
    source: Mapped[Literal["microphone", "file"]] = mapped_column(Text)

    # Scored and released: part of their progress. Until then not even an export shows the row.
    counted: Mapped[bool] = mapped_column(
        info={"withheld": lambda row: (row.status == "scored") & ~row.counted}
    )
    profile: Mapped[dict[str, Any] | None]  # The VoiceProfile that it was judged with.
    offset_s: Mapped[float]  # The wait that was cut from the start.

    drill_session: Mapped[DrillSession | None] = relationship(back_populates="attempts")
    recording: Mapped[Recording | None] = relationship(
        cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def withheld(self) -> bool:
        """Whether the speaker may not see its verdict yet."""
        return self.status == "scored" and not self.counted

    @hybrid_property
    def unsure(self) -> bool:
        """Whether it is neither a pass nor a miss: any syllable that is not correct is unsure."""
        return bool(self.verdicts) and overall(self.verdicts) == "unsure"

    @unsure.inplace.expression
    @classmethod
    def _unsure_in_sql(cls) -> ColumnElement[bool]:
        has = cls.verdicts.contains
        return has("u") & ~has("f") & ~has("w")


class Recording(Base):
    """The very samples that an attempt was judged on. The result's times count from its start."""

    __tablename__ = "recordings"

    attempt_id: Mapped[str] = mapped_column(
        ForeignKey("attempts.id", ondelete="CASCADE"), primary_key=True
    )
    flac: Mapped[bytes] = mapped_column(deferred=True)


class Card(Base):
    """When a person should next say a word."""

    __tablename__ = "cards"
    __table_args__ = (Index(None, "person_id", "due_on"),)

    person_id: Mapped[PersonId] = mapped_column(primary_key=True, index=False)
    hanzi: Mapped[str] = mapped_column(primary_key=True)
    pinyin: Mapped[str] = mapped_column(primary_key=True)
    meaning: Mapped[str]
    exact: Mapped[bool] = mapped_column(default=False)  # As in the list that it came from.
    stability: Mapped[float]  # With `difficulty`, FSRS's memory state.
    difficulty: Mapped[float]
    reviewed_on: Mapped[date]
    due_on: Mapped[date]


class WordList(Base):
    """A drill set that a person made."""

    __tablename__ = "word_lists"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    title: Mapped[str]
    frozen: Mapped[bool] = mapped_column(default=False)  # An assignment's copy, never edited.
    created_at: Mapped[CreatedAt]

    words: Mapped[list[ListWord]] = relationship(
        order_by="ListWord.position", cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def set_id(self) -> str:
        """Its name as a drill set."""
        return f"list-{self.id}"


class ListWord(Base):
    """A word of a list, in the reading that its maker chose."""

    __tablename__ = "list_words"
    __table_args__ = (Index(None, "list_id", "position"),)

    id: Mapped[Id]
    list_id: Mapped[str] = mapped_column(ForeignKey("word_lists.id", ondelete="CASCADE"))
    position: Mapped[int]
    hanzi: Mapped[str]
    pinyin: Mapped[str]
    meaning: Mapped[str]
    exact: Mapped[bool] = mapped_column(default=False)  # The tones as written, with no sandhi.
    speaker: Mapped[str] = mapped_column(default="", server_default="")  # In a dialogue.
    recording_id: Mapped[str | None] = mapped_column(
        ForeignKey("list_recordings.id", ondelete="SET NULL"), index=True
    )
    picture_id: Mapped[str | None] = mapped_column(
        ForeignKey("list_pictures.id", ondelete="SET NULL"), index=True
    )


class ListRecording(Base):
    """A word said as a model. A row never changes, so copies of a list share it."""

    __tablename__ = "list_recordings"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    flac: Mapped[bytes] = mapped_column(deferred=True)


class ListPicture(Base):
    """A picture shown with a word. Copies of a list share it."""

    __tablename__ = "list_pictures"

    id: Mapped[Id]
    person_id: Mapped[PersonId]
    webp: Mapped[bytes] = mapped_column(deferred=True)
