"""Loading a class and its parts for the visitor. What is not theirs is not found."""

from sqlalchemy import Select, select

from webapp.accounts.identity import role_required, visitor
from webapp.accounts.tables import Role
from webapp.features.classroom.tables import Answer, Assignee, Assignment, Classroom, Student
from webapp.messages import N_, InputError
from webapp.storage.database import db

TEACHING_ROLES: tuple[Role, ...] = ("teacher", "admin")

teachers_only = role_required(*TEACHING_ROLES)


def taught_classes() -> Select[Classroom]:
    """The visitor's classes as a teacher. An administrator has only their own, like any other."""
    teacher_id = visitor().id if visitor().role in TEACHING_ROLES else None
    return select(Classroom).where(Classroom.teacher_id == teacher_id)


def taught_assignments() -> Select[Assignment]:
    """The assignments of those classes."""
    return select(Assignment).where(Assignment.class_id.in_(_taught_ids()))


def taught_class(class_id: str) -> Classroom:
    """One of the visitor's classes, or a 404."""
    return db.one_or_abort(taught_classes().filter_by(id=class_id))


def taught_assignment(assignment_id: str) -> Assignment:
    """An assignment that the visitor gave, or a 404."""
    return db.one_or_abort(taught_assignments().filter_by(id=assignment_id))


def taught_student(student_id: str) -> Student:
    """A student in one of the visitor's classes, or a 404."""
    named = select(Student).filter_by(id=student_id)
    return db.one_or_abort(named.where(Student.class_id.in_(_taught_ids())))


def taught_answer(attempt_id: str) -> Answer:
    """An answer to an assignment that the visitor gave, or a 404."""
    named = select(Answer).filter_by(attempt_id=attempt_id).join(Assignment)
    return db.one_or_abort(named.where(Assignment.class_id.in_(_taught_ids())))


def own_places() -> Select[Student]:
    """The visitor's places as a student."""
    return select(Student).filter_by(person_id=visitor().id)


def given_assignments() -> Select[Assignment, Student]:
    """The assignments that the visitor is to do, each with their place in its class."""
    named = select(Assignee).where(
        Assignee.assignment_id == Assignment.id, Assignee.student_id == Student.id
    )
    return (
        select(Assignment, Student)
        .join(Student, Student.class_id == Assignment.class_id)
        .where(Student.person_id == visitor().id, Assignment.for_everyone | named.exists())
    )


def require_active(classroom: Classroom) -> None:
    """An archived class takes no new students or work."""
    if classroom.archived_at:
        raise InputError(N_("This class is archived. Its teacher can restore it."))


def _taught_ids() -> Select[str]:
    return taught_classes().with_only_columns(Classroom.id)
