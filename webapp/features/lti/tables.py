"""Registered platforms, launches under way, their courses and the grades owed to them."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webapp.accounts.tables import Person
from webapp.features.classroom.tables import Assignment, Classroom, Student
from webapp.storage.base import SECRET, Base, CreatedAt, Id, PersonId


def _part_of(column: str, *, key: bool = False) -> Mapped[str]:
    return mapped_column(ForeignKey(column, ondelete="CASCADE"), primary_key=key, index=True)


class Platform(Base):
    """A Canvas or Moodle site that an administrator added. It is connected once it has a client id.

    Until then, `token_digest` is that of the link with which it may register itself.
    """

    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"),)

    id: Mapped[Id]
    addresses: Mapped[str]  # Origins, with spaces between: where its courses are.
    active: Mapped[bool] = mapped_column(default=True)
    issuer: Mapped[str | None]
    client_id: Mapped[str | None]
    deployments: Mapped[str] = mapped_column(default="")  # With spaces between. Empty allows any.
    login_url: Mapped[str] = mapped_column(default="")
    token_url: Mapped[str] = mapped_column(default="")
    keys_url: Mapped[str] = mapped_column(default="")
    token_digest: Mapped[str | None] = mapped_column(unique=True, info=SECRET)
    created_at: Mapped[CreatedAt]

    courses: Mapped[list[Course]] = relationship(viewonly=True)

    @property
    def name(self) -> str:
        """The host by which its users know it."""
        return self.addresses.split()[0].partition("//")[2]


class Launch(Base):
    """One arrival from a platform, from its first request until it is used or expires."""

    __tablename__ = "lti_launches"

    state_digest: Mapped[str] = mapped_column(primary_key=True)
    platform_id: Mapped[str] = _part_of("lti_platforms.id")
    browser_digest: Mapped[str]  # Of a cookie in the browser that began it.
    memory: Mapped[dict[str, Any]]  # What the library keeps between requests: the nonce.
    expires_at: Mapped[datetime] = mapped_column(index=True)
    # These two are set when the platform's signed message comes, which can happen only once.
    ticket_digest: Mapped[str | None] = mapped_column(unique=True)
    message: Mapped[dict[str, Any] | None]

    platform: Mapped[Platform] = relationship()


class Course(Base):
    """A platform's course. Its instructors share the account `teacher`, which is made for it."""

    __tablename__ = "lti_courses"
    __table_args__ = (UniqueConstraint("platform_id", "deployment", "context"),)

    id: Mapped[Id]
    platform_id: Mapped[str] = _part_of("lti_platforms.id")
    deployment: Mapped[str]
    context: Mapped[str]
    teacher_id: Mapped[PersonId]
    class_id: Mapped[str | None] = mapped_column(
        ForeignKey("classes.id", ondelete="SET NULL"), index=True
    )

    platform: Mapped[Platform] = relationship()
    teacher: Mapped[Person] = relationship()
    classroom: Mapped[Classroom | None] = relationship()


class Member(Base):
    """A student whom a launch made. `subject` is the platform's id for them."""

    __tablename__ = "lti_members"
    __table_args__ = (UniqueConstraint("course_id", "subject"),)

    student_id: Mapped[str] = _part_of("students.id", key=True)
    course_id: Mapped[str] = _part_of("lti_courses.id")
    subject: Mapped[str]

    student: Mapped[Student] = relationship()


class Activity(Base):
    """An item on a course's page that opens an assignment. `line_item` is its gradebook column.

    `picked` is the assignment that the item names. After a course is copied, that is another
    course's, and `assignment` is this course's copy of it.
    """

    __tablename__ = "lti_activities"
    __table_args__ = (UniqueConstraint("course_id", "resource"),)

    id: Mapped[Id]
    course_id: Mapped[str] = _part_of("lti_courses.id")
    resource: Mapped[str]
    picked: Mapped[str]
    assignment_id: Mapped[str] = _part_of("assignments.id")
    line_item: Mapped[str] = mapped_column(default="")

    course: Mapped[Course] = relationship()
    assignment: Mapped[Assignment] = relationship()


class Grade(Base):
    """What a platform knows of one student's points. While `due_at` is set, it may be owed more."""

    __tablename__ = "lti_grades"

    activity_id: Mapped[str] = _part_of("lti_activities.id", key=True)
    student_id: Mapped[str] = _part_of("lti_members.student_id", key=True)
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    delivered: Mapped[str] = mapped_column(default="", info=SECRET)  # Empty if it is not known.
    failures: Mapped[int] = mapped_column(default=0)  # In a row.
    cause: Mapped[str] = mapped_column(default="")  # Of the last: one of `grades.CAUSES`.
    detail: Mapped[str] = mapped_column(default="")

    activity: Mapped[Activity] = relationship()
    member: Mapped[Member] = relationship()
