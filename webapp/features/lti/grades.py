"""Sending points to a platform's gradebook. A grade stays due until the platform has taken it."""

import json
import logging
from collections.abc import Iterable
from contextlib import closing
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sqlalchemy import ColumnElement, Select, exists, func, insert, select, update

from webapp.drills.tables import Attempt
from webapp.features.classroom.points import points_changed, points_of
from webapp.features.classroom.standings import standings
from webapp.features.classroom.tables import Answer, Assignment
from webapp.features.lti.tables import Activity, Course, Grade, Member, Platform
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.transactions import commit

if TYPE_CHECKING:
    from webapp.features.lti.protocol import Gradebook

SEND_EVERY_S = 10
ROUND = 200  # Grades for one access token, which lasts an hour.
FIRST_WAIT = timedelta(minutes=1)  # It doubles with each failure.
LONGEST_WAIT = timedelta(hours=1)
TURN = timedelta(minutes=2)  # Other servers leave a grade alone for this long while one sends it.

CAUSES = {
    "unreachable": N_("%(platform)s cannot be reached."),
    "refused": N_("%(platform)s answered with error %(detail)s."),
    "garbled": N_("%(platform)s gave an answer that Tonetrace does not understand."),
    "unregistered": N_("The administrator has not allowed Tonetrace to contact %(detail)s."),
}

log = logging.getLogger(__name__)


@points_changed.connect
def _make_due(assignment: Assignment, student_id: str | None) -> None:
    """This runs for every answer on the site, so it is one statement."""
    activities = select(Activity.id).filter_by(assignment_id=assignment.id)
    whose = [Grade.student_id == student_id] if student_id else []
    _set(Grade.activity_id.in_(activities), *whose, due_at=now())


def add_missing(course: Course) -> None:
    """Give each of its students a row for each activity, so that an answer never has to add one."""
    has_row = exists().where(
        Grade.activity_id == Activity.id, Grade.student_id == Member.student_id
    )
    pairs = select(Activity.id, Member.student_id).join(
        Member, Member.course_id == Activity.course_id
    )
    missing = pairs.where(Activity.course_id == course.id, ~has_row)
    db.session.execute(insert(Grade).from_select(["activity_id", "student_id"], missing))


def send_again(activity_ids: Iterable[str]) -> None:
    """Send these activities' points at once, whatever the platform was told before."""
    _set(Grade.activity_id.in_(activity_ids), due_at=now(), delivered="", failures=0)


def waiting() -> Select[Grade]:
    """The grades that a platform has yet to take. A row with no answers behind it is no grade."""
    answered = exists().where(
        Answer.assignment_id == Activity.assignment_id, Answer.student_id == Grade.student_id
    )
    owed = Grade.due_at.is_not(None), Activity.line_item != "", answered
    return select(Grade).join(Activity).where(*owed)


def send_due() -> None:
    """Deliver what is due, a round for each platform. Several servers may do this at once."""
    due = select(Grade.activity_id, Grade.student_id).join(Activity).join(Course)
    due = due.where(Grade.due_at <= now(), Activity.line_item != "").order_by(Grade.due_at)
    for platform in db.session.scalars(select(Platform).filter_by(active=True)).all():
        keys = db.session.execute(due.where(Course.platform_id == platform.id).limit(ROUND)).all()
        if not keys:
            continue
        from webapp.features.lti.protocol import Gradebook

        with closing(Gradebook(platform)) as gradebook:
            for activity_id, student_id in keys:
                if _send(gradebook, activity_id, student_id) == "unreachable":
                    break  # Each would wait for its own time-out, and hold up other platforms.


def _send(gradebook: Gradebook, activity_id: str, student_id: str) -> str:
    """Returns the cause of a failure. Points that change meanwhile stay due, with a later time."""
    this = (Grade.activity_id == activity_id) & (Grade.student_id == student_id)
    started = now()
    is_mine = this & (Grade.due_at == started + TURN)
    _set(this, Grade.due_at <= started, due_at=started + TURN)
    db.session.expire_all()
    grade = db.session.scalar(select(Grade).where(is_mine))
    score = _score(grade) if grade else None
    told = json.dumps(score)
    if not grade or not score or told == grade.delivered:
        _set(is_mine, due_at=None, failures=0, cause="")
        commit()
        return ""
    line_item, failures = grade.activity.line_item, grade.failures
    _set(this, delivered="")
    commit()
    stamp = {"timestamp": started.isoformat(timespec="milliseconds")}
    cause, detail = _post(gradebook, line_item, score | stamp)
    if cause:
        wait = min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT)
        _set(is_mine, due_at=now() + wait)
        _set(this, failures=failures + 1, cause=cause, detail=detail)
    else:
        _set(this, failures=0, cause="")
        _set(is_mine, due_at=None, delivered=told)
    commit()
    return cause


def _score(grade: Grade) -> dict[str, Any] | None:
    """Provisional points go as work that waits to be graded, with no number."""
    assignment = grade.activity.assignment
    if not (points := points_of(assignment, grade.student_id)):
        return None
    is_done = standings(assignment, grade.student_id)[grade.student_id].done == assignment.size
    latest = select(func.max(Attempt.created_at)).join(Answer, Answer.attempt_id == Attempt.id)
    said_at = db.session.scalar(
        latest.where(Answer.assignment_id == assignment.id, Answer.student_id == grade.student_id)
    )
    score: dict[str, Any] = {
        "userId": grade.member.subject,
        "activityProgress": "Completed" if is_done else "InProgress",
        "gradingProgress": "PendingManual" if points.provisional else "FullyGraded",
    }
    if said_at:  # Or else Canvas would call work late that was marked after its due date.
        score["submission"] = {"submittedAt": said_at.isoformat(timespec="milliseconds")}
    if not points.provisional:
        score |= {"scoreGiven": points.earned, "scoreMaximum": points.possible}
    return score


def _post(gradebook: Gradebook, line_item: str, score: dict[str, Any]) -> tuple[str, str]:
    from requests import ConnectionError, RequestException, Timeout

    from webapp.features.lti.protocol import BAD_MESSAGE, LtiServiceException

    try:
        gradebook.post(line_item, score)
    except (*BAD_MESSAGE, RequestException) as error:
        log.warning("A grade was not delivered: %.200r", error)
        match error:
            case InputError():
                return "unregistered", str(next(iter(error.values.values())))
            case ConnectionError() | Timeout():
                return "unreachable", ""
            case LtiServiceException() if not error.response.ok:
                return "refused", str(error.response.status_code)
        return "garbled", ""
    return "", ""


def _set(*which: ColumnElement[bool], **values: object) -> None:
    changed = update(Grade).where(*which).values(**values)
    db.session.execute(changed.execution_options(synchronize_session=False))
