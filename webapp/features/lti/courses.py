"""A course's class and accounts, which its launches make and which are all that they can open.

People are known by the platform's ids alone. A name or an e-mail address leads to no account.
"""

from dataclasses import replace

from flask_babel import gettext
from sqlalchemy import select

from webapp.accounts.tables import Person
from webapp.features.classroom import roster
from webapp.features.classroom.assignments import create_assignment
from webapp.features.classroom.tables import Assignment, Classroom
from webapp.features.lti import grades
from webapp.features.lti.launches import RefusedError
from webapp.features.lti.message import Message
from webapp.features.lti.tables import Activity, Course, Member, Platform
from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.web.transactions import lock

GONE = N_("This assignment was deleted in Tonetrace. The teacher can pick it again in the course.")


def known_course(platform: Platform, message: Message) -> Course | None:
    """The course, if it has launched before."""
    named = select(Course).filter_by(deployment=message.deployment, context=message.context)
    return db.session.scalar(named.filter_by(platform_id=platform.id))


def open_course(platform: Platform, message: Message) -> tuple[Course, Classroom]:
    """The course and its class, made if need be. A platform's launches take turns from here on."""
    lock(platform)
    title = message.course_title or gettext("Course")
    course = known_course(platform, message) or Course(
        platform=platform,
        deployment=message.deployment,
        context=message.context,
        teacher=Person(role="teacher", name=title),
    )
    db.session.add(course)
    db.session.flush()
    if not course.classroom:
        zone = message.time_zone if message.time_zone in roster.time_zones() else "UTC"
        course.classroom = roster.create_class(course.teacher, title, zone)
    return course, course.classroom


def person_for(course: Course, classroom: Classroom, message: Message) -> Person:
    """The account that this launch opens. A student's is made at their first."""
    if message.is_teacher:
        person, role = course.teacher, "teacher"
    else:
        named = select(Member).filter_by(course_id=course.id, subject=message.subject)
        member = db.session.scalar(named) or _enrol(course, classroom, message)
        person, role = member.student.person, "learner"
    if person.role != role or person.username:
        raise RefusedError  # Whatever changed it, it is no longer the course's to open.
    return person


def assignment_for(course: Course, classroom: Classroom, message: Message) -> Assignment | None:
    """What the item on the course's page opens, or None if no set was picked for it."""
    if not message.picked:
        return None
    in_course = select(Activity).filter_by(course_id=course.id)
    activity = db.session.scalar(in_course.filter_by(resource=message.resource))
    if activity and activity.picked != message.picked:  # The teacher has picked another set.
        db.session.delete(activity)
        db.session.flush()
        activity = None
    if not activity:
        twin = db.session.scalar(in_course.filter_by(picked=message.picked))
        assignment = twin.assignment if twin else _own(course, classroom, message.picked)
        activity = Activity(
            course=course, resource=message.resource, picked=message.picked, assignment=assignment
        )
        db.session.add(activity)
        db.session.flush()
        grades.add_missing(course)
    if message.line_item and message.line_item != activity.line_item:
        activity.line_item = message.line_item
        grades.send_again([activity.id])
    return activity.assignment


def _enrol(course: Course, classroom: Classroom, message: Message) -> Member:
    entry = roster.Entry(message.name or gettext("Student"), message.number, message.email)
    member = Member(
        course_id=course.id, subject=message.subject, student=roster.enrol(classroom, entry)
    )
    db.session.add(member)
    db.session.flush()
    grades.add_missing(course)
    return member


def _own(course: Course, classroom: Classroom, picked: str) -> Assignment:
    """A copied course names the first course's assignment, and gets its words without its marks."""
    on_platform = select(Course.class_id).filter_by(platform_id=course.platform_id)
    named = select(Assignment).filter_by(id=picked).where(Assignment.class_id.in_(on_platform))
    if not (source := db.session.scalar(named)):
        raise InputError(GONE)
    if source.class_id == classroom.id:
        return source
    # Recordings and pictures stay their teacher's, and go when that account does.
    items = [replace(item, recording_id=None, picture_id=None) for item in source.items]
    return create_assignment(
        classroom,
        source.title,
        items,
        tries=source.tries,
        instructions=source.instructions,
        rule=source.rule,
        points=source.points,
    )
