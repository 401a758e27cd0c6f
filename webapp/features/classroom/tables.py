"""Classes, students, assignments, each answer with the teacher's mark, and students' totals."""

from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, ForeignKey, Text, UniqueConstraint, false, or_, select, tuple_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.accounts.tables import Person
from webapp.drills.tables import ASSIGNMENT_PREFIX, Attempt, WordList
from webapp.mandarin.drill import Item
from webapp.storage.base import SECRET, Base, CreatedAt, Id, PersonId, now


def _detail() -> Mapped[str]:
    """A column of the teacher's roster, which not even the student's own export holds."""
    return mapped_column(default="", server_default="", info=SECRET)


class Classroom(Base):
    """A teacher's class."""

    __tablename__ = "classes"

    id: Mapped[Id]
    teacher_id: Mapped[PersonId]
    name: Mapped[str]
    time_zone: Mapped[str]
    code: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[CreatedAt]
    archived_at: Mapped[datetime | None]

    teacher: Mapped[Person] = relationship()
    students: Mapped[list[Student]] = relationship(order_by="Student.folded_name", viewonly=True)
    assignments: Mapped[list[Assignment]] = relationship(
        order_by="Assignment.created_at.desc()", viewonly=True
    )

    def local(self, instant: datetime) -> datetime:
        """The instant on the class's clock."""
        return instant.astimezone(ZoneInfo(self.time_zone))


class Student(Base):
    """A person's place in a class."""

    __tablename__ = "students"
    __table_args__ = (
        UniqueConstraint("class_id", "person_id"),
        UniqueConstraint("class_id", "folded_name"),
    )

    id: Mapped[Id]
    class_id: Mapped[str] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"))
    person_id: Mapped[PersonId]
    name: Mapped[str]
    folded_name: Mapped[str]
    key_digest: Mapped[str | None] = mapped_column(unique=True, info=SECRET)
    joined_at: Mapped[datetime | None]  # None for a name on the roster who has not come yet.

    number: Mapped[str] = _detail()  # The school's id for them.
    email: Mapped[str] = _detail()
    section: Mapped[str] = _detail()
    login: Mapped[str] = _detail()  # Their username in Canvas or Moodle.
    canvas_id: Mapped[str] = _detail()

    classroom: Mapped[Classroom] = relationship()
    person: Mapped[Person] = relationship(lazy="joined", innerjoin=True)

    @property
    def has_own_account(self) -> bool:
        """Whether they sign in with a password. Otherwise the class made their account."""
        return self.person.username is not None


class Assignee(Base):
    """A student to whom an assignment was given by name."""

    __tablename__ = "assignees"

    assignment_id: Mapped[str] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True
    )
    student_id: Mapped[str] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class Reopening(Base):
    """A test that one student may take later. Their verdicts are withheld while it exists."""

    __tablename__ = "reopenings"

    assignment_id: Mapped[str] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True
    )
    student_id: Mapped[str] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    due_at: Mapped[datetime]

    student: Mapped[Student] = relationship()


class Assignment(Base):
    """Words for a class to say. It has its own copy of them, so no edit of a set reaches it."""

    __tablename__ = "assignments"

    id: Mapped[Id]
    class_id: Mapped[str] = mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)
    title: Mapped[str]
    instructions: Mapped[str] = mapped_column(default="")
    tries: Mapped[int | None]  # For each word of a test. Practice has no limit.
    for_everyone: Mapped[bool]  # Whoever joins later included. Otherwise, for `chosen`.
    due_at: Mapped[datetime | None]
    released_at: Mapped[datetime | None]  # When a test ended and its verdicts were shown.
    created_at: Mapped[CreatedAt]
    takes_files: Mapped[bool] = mapped_column(default=False, server_default=false())  # In a test.
    rule: Mapped[str | None]  # One of `points.RULES`. None gives no points.
    points: Mapped[int] = mapped_column(default=10, server_default="10")
    kind: Mapped[Literal["words", "phrases", "dialogue"]] = mapped_column(
        Text, default="words", server_default="words"
    )
    size: Mapped[int]
    # That earn points. None for one that is older than `Standing`s, and whose students lack them.
    syllables: Mapped[int | None]
    item_fields: Mapped[list[dict[str, Any]]] = mapped_column(deferred=True)
    # A recording or a picture lasts only while a list has it, so a frozen list holds the items'.
    media_list_id: Mapped[str | None] = mapped_column(
        ForeignKey("word_lists.id", ondelete="SET NULL"), index=True
    )

    classroom: Mapped[Classroom] = relationship()
    media_list: Mapped[WordList | None] = relationship()
    chosen: Mapped[list[Student]] = relationship(
        secondary="assignees", order_by=Student.folded_name, passive_deletes=True
    )
    reopenings: Mapped[list[Reopening]] = relationship(
        order_by=Reopening.due_at, cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def set_id(self) -> str:
        """Its name as a drill set."""
        return ASSIGNMENT_PREFIX + self.id

    @property
    def items(self) -> list[Item]:
        """The words, as they were when it was given."""
        return [Item(**fields) for fields in self.item_fields]

    @property
    def students(self) -> list[Student]:
        """Those who are to do it."""
        return self.classroom.students if self.for_everyone else self.chosen

    @property
    def is_test(self) -> bool:
        """Whether tries are limited and verdicts wait for the teacher."""
        return self.tries is not None

    @property
    def withholds(self) -> bool:
        """Whether the class may not see its verdicts yet."""
        return self.is_test and not self.released_at

    @property
    def is_overdue(self) -> bool:
        """Whether its due date has passed."""
        return self.due_at is not None and self.due_at < now()

    @property
    def takes_answers(self) -> bool:
        """Practice may be handed in late; a test may not."""
        is_over = self.is_test and (self.released_at or self.is_overdue)
        return not (is_over or self.classroom.archived_at)

    def reopening(self, student_id: str) -> Reopening | None:
        """This student's own time for a test."""
        reopenings = self.reopenings if self.is_test else []
        return next((each for each in reopenings if each.student_id == student_id), None)

    def withholds_from(self, student_id: str) -> bool:
        """Whether this student may not see their verdicts yet."""
        return self.withholds or self.reopening(student_id) is not None


_WITHHOLDING = select(Assignment.id).where(
    Assignment.tries.is_not(None), Assignment.released_at.is_(None)
)


def _is_withheld(row: Any) -> ColumnElement[bool]:
    """`Assignment.withholds_from`, for a person's export."""
    reopened = select(Reopening.assignment_id, Reopening.student_id)
    whose = tuple_(row.assignment_id, row.student_id)
    return or_(whose.in_(reopened), row.assignment_id.in_(_WITHHOLDING))


class Answer(Base):
    """An attempt handed in for an assignment, with the machine's verdict and the teacher's.

    Verdicts and tones have a character a syllable, as in an attempt. They are repeated here so
    that a whole class's results are read without its attempts.
    """

    __tablename__ = "answers"
    __table_args__ = (UniqueConstraint("assignment_id", "student_id", "position", "number"),)

    attempt_id: Mapped[str] = mapped_column(
        ForeignKey("attempts.id", ondelete="CASCADE"), primary_key=True
    )
    assignment_id: Mapped[str] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"), info={"withheld": _is_withheld}
    )
    student_id: Mapped[str] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), index=True
    )
    position: Mapped[int]
    number: Mapped[int]  # Among this student's recordings of this word, from 1.
    late: Mapped[bool]

    verdicts: Mapped[str]  # Empty for a recording that could not be judged.
    heard: Mapped[str]
    certainty: Mapped[float]  # The scorer's confidence in its least certain syllable.

    teacher_verdicts: Mapped[str] = mapped_column(default="")  # Empty until it is marked.
    teacher_heard: Mapped[str] = mapped_column(default="")  # 0 where they named no tone.
    comment: Mapped[str] = mapped_column(default="")
    marked_at: Mapped[datetime | None]
    second_look: Mapped[bool] = mapped_column(default=False)  # Asked for, and not yet given.
    question: Mapped[str] = mapped_column(default="")

    attempt: Mapped[Attempt] = relationship()
    assignment: Mapped[Assignment] = relationship()
    student: Mapped[Student] = relationship()


class Standing(Base):
    """A student's totals on an assignment, worked out from their answers by `standings.update`."""

    __tablename__ = "standings"

    assignment_id: Mapped[str] = mapped_column(
        ForeignKey("assignments.id", ondelete="CASCADE"),
        primary_key=True,
        info={"withheld": _is_withheld},
    )
    student_id: Mapped[str] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    done: Mapped[int]  # Words.
    late: Mapped[bool]
    second_looks: Mapped[int]
    unsure_tries: Mapped[int]  # In the teacher's queue.
    unjudged_words: Mapped[int]  # Recorded, but heard by neither the scorer nor the teacher.

    said: Mapped[int]  # Syllables, as are the next four, in the words that were judged.
    first_right: Mapped[float]
    first_unsure: Mapped[int]
    best_right: Mapped[float]
    best_unsure: Mapped[int]

    news_at: Mapped[datetime | None]  # The latest mark, reply or release that they have yet to see.
    seen_at: Mapped[datetime | None]  # The `news_at` that they last saw.
    cells: Mapped[str]  # Their row of the grid: a code for each word, with commas between.
