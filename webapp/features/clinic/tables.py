"""Children, their clinicians, visits with tokens and listening trials, and the access log.

Nothing here hangs from an account, so deleting or exporting one never touches a child's record.
"""

from dataclasses import dataclass
from datetime import date, datetime
from statistics import mode
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.accounts.tables import Person
from webapp.drills.tables import Judged
from webapp.mandarin.drill import Item
from webapp.messages import N_, InputError
from webapp.scoring.result import Problem, Verdict
from webapp.scoring.voice import VoiceProfile
from webapp.storage.base import Base, CreatedAt, Id

DAYS_IN_MONTH = 365.25 / 12
NO_SPEECH: tuple[Problem, ...] = ("silent", "quiet", "noise")  # An empty room gives any of these.

Side = Literal["left", "right", "both"]
SIDE_NAMES: dict[Side, str] = {
    "left": N_("Left ear"),
    "right": N_("Right ear"),
    "both": N_("Both ears"),
}
Protocol = Literal["short", "pictures", "xu", "own", "listening", "import"]
PROTOCOL_NAMES: dict[Protocol, str] = {
    "short": N_("Short form: 16 picture words"),
    "pictures": N_("36 picture words"),
    "xu": N_("Xu’s 40 syllables in four tones"),
    "own": N_("Own word list"),
    "listening": N_("Listening test only"),
    "import": N_("Imported recordings"),
}
Elicitation = Literal["named", "imitated"]
ELICITATION_NAMES: dict[Elicitation, str] = {"named": N_("Named"), "imitated": N_("Imitated")}
Voice = Literal["built-in", "recording", "live"]  # Only older trials have an adult's live voice.
VOICE_NAMES: dict[Voice, str] = {
    "built-in": N_("The built-in voice"),
    "recording": N_("A native speaker, where installed"),
}
Action = Literal[
    "create",
    "view",
    "edit",
    "consent",
    "record",
    "review",
    "reveal",
    "report",
    "export",
    "share",
    "play",
    "delete",
    "reset",
]
ACTION_NAMES: dict[Action, str] = {
    "create": N_("Created the record"),
    "view": N_("Opened the record"),
    "edit": N_("Changed the record"),
    "consent": N_("Changed the consent"),
    "record": N_("Recorded or imported"),
    "review": N_("Reviewed recordings"),
    "reveal": N_("Saw the machine’s answers without judging"),
    "report": N_("Opened the report"),
    "export": N_("Exported"),
    "share": N_("Changed who has access"),
    "play": N_("Opened the drills"),
    "delete": N_("Deleted"),
    "reset": N_("Had their password reset by a link"),
}


def _months(start: date, end: date) -> int:
    return 12 * (end.year - start.year) + end.month - start.month


class Child(Base):
    """A child under a pseudonym."""

    __tablename__ = "children"

    id: Mapped[Id]
    pseudonym: Mapped[str]
    born_on: Mapped[date]  # The first of the month: the day would help to identify them.
    reference: Mapped[bool] = mapped_column(default=False)  # Normal hearing, and no implant.
    implanted_on: Mapped[date | None]
    side: Mapped[Side | None] = mapped_column(Text)
    device_notes: Mapped[str] = mapped_column(default="")
    consent_on: Mapped[date | None]  # None before it is given, and once it is withdrawn.
    consent_by: Mapped[str] = mapped_column(default="")  # Such as "mother".
    voice: Mapped[Voice] = mapped_column(Text, default="built-in")  # For prompts and listening.
    created_at: Mapped[CreatedAt]

    clinicians: Mapped[list[Person]] = relationship(
        secondary="child_clinicians", order_by=Person.username, passive_deletes=True
    )
    visits: Mapped[list[Visit]] = relationship(
        back_populates="child",
        order_by="(Visit.day, Visit.created_at)",
        cascade="all, delete-orphan",
        passive_deletes=True,
    )

    def age_months(self, day: date) -> int:
        """Whole months since the month of birth."""
        return _months(self.born_on, day)

    def hearing_age_months(self, day: date) -> float | None:
        """Months since the implant, or since birth with normal hearing. Negative before it."""
        since = self.born_on if self.reference else self.implanted_on
        return _months(since, day) + (day.day - since.day) / DAYS_IN_MONTH if since else None


class ChildClinician(Base):
    """Says that a clinician may open a child's record."""

    __tablename__ = "child_clinicians"

    child_id: Mapped[str] = mapped_column(
        ForeignKey("children.id", ondelete="CASCADE"), primary_key=True
    )
    clinician_id: Mapped[str] = mapped_column(
        ForeignKey("people.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Visit(Base):
    """One assessment: words to say, and perhaps a listening test."""

    __tablename__ = "visits"

    id: Mapped[Id]
    child_id: Mapped[str] = mapped_column(ForeignKey("children.id", ondelete="CASCADE"), index=True)
    day: Mapped[date]
    protocol: Mapped[Protocol] = mapped_column(Text)
    note: Mapped[str] = mapped_column(default="")  # On the room, the microphone and the child.
    conclusion: Mapped[str] = mapped_column(default="")  # The clinician's note on the report.
    family_comment: Mapped[str] = mapped_column(default="")
    family_signature: Mapped[str] = mapped_column(default="")
    # The fields of each Item, shuffled. An import has none.
    items: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    reached: Mapped[int] = mapped_column(default=0)  # Where recording resumes.
    created_at: Mapped[CreatedAt]

    child: Mapped[Child] = relationship(back_populates="visits")
    tokens: Mapped[list[VisitToken]] = relationship(
        back_populates="visit",
        order_by="(VisitToken.position, VisitToken.created_at)",
        cascade="all, delete-orphan",
        passive_deletes=True,
    )
    trials: Mapped[list[ListeningTrial]] = relationship(
        order_by="ListeningTrial.position", cascade="all, delete-orphan", passive_deletes=True
    )

    def item(self, position: int) -> Item:
        """The word that is asked for at a position."""
        if not 0 <= position < len(self.items):
            raise InputError(N_("This visit has no such word. Reload the page."))
        return Item(**self.items[position])

    @property
    def recorded(self) -> dict[int, VisitToken]:
        """The take in use for each item that has one, by its position."""
        kept = (token for token in self.tokens if not (token.replaced or token.is_silent))
        return {token.position: token for token in kept if token.position < len(self.items)}

    @property
    def skipped(self) -> list[int]:
        """The positions of the items that were passed with no speech kept."""
        return sorted(set(range(min(self.reached, len(self.items)))) - self.recorded.keys())

    @property
    def left(self) -> int:
        """How many items are still to say."""
        return len(self.items) - len(self.recorded) - len(self.skipped)


@dataclass(frozen=True)
class Measured:
    """One scored syllable of a token. Times count from the start of the whole recording.

    `f0_hz` is the pitch of the rime at `times_s`, 10 ms apart, and NaN in gaps.
    """

    pinyin: str
    expected: int
    heard: int
    verdict: Verdict
    clinician_heard: int | None  # 0 if they found it unclear.
    start_s: float
    end_s: float
    times_s: NDArray[np.float64]
    f0_hz: NDArray[np.float64]


class VisitToken(Judged, Base):
    """One word as a child said it. Its result follows the edits; its audio never changes."""

    __tablename__ = "tokens"

    id: Mapped[Id]  # Chosen by the browser.
    visit_id: Mapped[str] = mapped_column(ForeignKey("visits.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    elicitation: Mapped[Elicitation] = mapped_column(Text)
    live: Mapped[bool] = mapped_column(default=False)  # From the microphone, not from a file.
    created_at: Mapped[CreatedAt]
    flac: Mapped[bytes] = mapped_column(deferred=True)
    length_s: Mapped[float]

    # The part that is judged, if not all of it. The result's times count from `start_s`.
    start_s: Mapped[float] = mapped_column(default=0.0)
    end_s: Mapped[float | None]
    # Each has start_s, end_s and octaves_up, in the time of the whole recording.
    octaves: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    edited: Mapped[bool] = mapped_column(default=False)
    # As first scored: the result, with its model_version, start_s and end_s.
    original: Mapped[dict[str, Any]]
    excluded: Mapped[bool] = mapped_column(default=False)  # By the clinician.
    replaced: Mapped[bool] = mapped_column(default=False)  # By a redo or a skip.

    visit: Mapped[Visit] = relationship(back_populates="tokens")
    ratings: Mapped[list[Rating]] = relationship(
        order_by="(Rating.rated_at, Rating.rater_id)",
        cascade="all, delete-orphan",
        passive_deletes=True,
        lazy="selectin",
    )

    @property
    def counted(self) -> bool:
        """Whether it belongs in a report, be it scored or unscorable."""
        return not (self.excluded or self.replaced)

    @property
    def is_silent(self) -> bool:
        """Whether nobody can be heard in it."""
        return self.result["problem"] in NO_SPEECH

    @property
    def judgements(self) -> list[Rating]:
        """The ratings that say what was heard, the earliest first."""
        return [rating for rating in self.ratings if rating.heard]

    @property
    def has_answer(self) -> bool:
        """Whether it counts, and the machine or a rater has named its tones."""
        return self.counted and (self.status == "scored" or bool(self.judgements))

    @property
    def judged_blind(self) -> bool:
        """Whether anyone judged it without knowing the target."""
        return any(rating.blind for rating in self.judgements)

    @property
    def clinician_heard(self) -> str:
        """For each syllable, the tone that most raters heard, or in a tie the earliest.

        Blind judgements set the others aside. It is empty if there are none of either.
        """
        leading = (r.heard for r in self.judgements if r.blind == self.judged_blind)
        return "".join(map(mode, zip(*leading, strict=True)))

    def rating_by(self, rater_id: str) -> Rating | None:
        """What one clinician has judged or seen of it."""
        return next((rating for rating in self.ratings if rating.rater_id == rater_id), None)

    @property
    def measured(self) -> list[Measured]:
        """Its syllables in hertz and seconds: none if it is unscorable."""
        scale = VoiceProfile(**self.result["scale"])
        measured, by_ear = [], self.clinician_heard
        for index, syllable in enumerate(self.result["syllables"]):
            contour = syllable["contour"]
            times_s = np.linspace(contour["start_s"], contour["end_s"], len(contour["levels"]))
            measured.append(
                Measured(
                    syllable["pinyin"],
                    syllable["expected"],
                    syllable["heard"],
                    syllable["verdict"],
                    int(by_ear[index]) if by_ear else None,
                    self.start_s + syllable["start"],
                    self.start_s + syllable["end"],
                    self.start_s + times_s,
                    scale.hz(np.array(contour["levels"], dtype=np.float64)),
                )
            )
        return measured


class Rating(Base):
    """What one clinician heard in a token, and what they have seen of it.

    Like a line of the access log, it outlives their account.
    """

    __tablename__ = "ratings"

    token_id: Mapped[str] = mapped_column(
        ForeignKey("tokens.id", ondelete="CASCADE"), primary_key=True
    )
    rater_id: Mapped[str] = mapped_column(primary_key=True)  # With the name, empty if unknown.
    rater_name: Mapped[str]
    heard: Mapped[str]  # A digit a syllable, with 0 for unclear. Empty until they judge it.
    blind: Mapped[bool]  # They did not know the target.
    revealed: Mapped[bool]  # They may see every answer, so theirs is final.
    rated_at: Mapped[CreatedAt]


class ListeningTrial(Base):
    """Two pictures whose words differ only in tone, one of which is spoken."""

    __tablename__ = "listening_trials"

    visit_id: Mapped[str] = mapped_column(
        ForeignKey("visits.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    spoken: Mapped[str]  # With `other`, a word's characters.
    other: Mapped[str]
    spoken_tone: Mapped[int]
    other_tone: Mapped[int]
    spoken_first: Mapped[bool]  # Whether its picture is the left one.
    snr_db: Mapped[float | None]  # The word's level above the noise. None in quiet.
    answered_at: Mapped[datetime | None]
    correct: Mapped[bool | None]  # None if it was skipped or not reached.
    voice: Mapped[Voice | None] = mapped_column(Text)

    @property
    def left_and_right(self) -> tuple[str, str]:
        """The two words as their pictures stand."""
        return (self.spoken, self.other) if self.spoken_first else (self.other, self.spoken)


class Access(Base):
    """A line of the access log. It outlives both the child's record and the account."""

    __tablename__ = "access_log"
    __table_args__ = (Index(None, "child_id", "at"),)

    id: Mapped[Id]
    child_id: Mapped[str]
    actor_id: Mapped[str]
    actor_name: Mapped[str]
    action: Mapped[Action] = mapped_column(Text)
    detail: Mapped[str]  # Never anything about the child.
    at: Mapped[CreatedAt] = mapped_column(index=True, info={"outlasts_restore": True})
