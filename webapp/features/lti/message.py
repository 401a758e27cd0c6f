"""What a platform says in a launch, once its signature has been checked."""

import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from webapp.accounts.credentials import MAX_NAME_LENGTH
from webapp.messages import N_, InputError
from webapp.tabular.rows import plain

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
PICKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
# Only roles in the course count: someone who teaches elsewhere may be a student here.
IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
TEACHING_ROLES = frozenset({"Instructor", "Administrator"})
MAX_ID_LENGTH = 255  # LTI's own limit.


class Message(NamedTuple):
    """`picking` holds the platform's settings if it asks for a set to be picked (deep linking)."""

    deployment: str
    context: str
    course_title: str
    subject: str
    is_teacher: bool
    name: str
    email: str
    number: str
    time_zone: str
    resource: str
    picked: str
    line_item: str
    picking: dict[str, Any] | None


def read_message(claims: Mapping[str, Any]) -> Message:
    """Raises `InputError` unless it is for a teacher or a student of a course."""
    context, custom, grades = (
        claims.get(n) or {} for n in (CLAIM + "context", CLAIM + "custom", GRADES)
    )
    roles = {role.removeprefix(IN_COURSE) for role in claims[CLAIM + "roles"]}
    is_picking = claims[CLAIM + "message_type"] == "LtiDeepLinkingRequest"
    is_teacher = not roles.isdisjoint(TEACHING_ROLES)
    if not context.get("id") or not (is_teacher or "Learner" in roles):
        raise InputError(N_("Tonetrace opens only for a course’s teachers and students."))
    if is_picking and not is_teacher:
        raise InputError(N_("Only a teacher of the course can add an assignment."))
    parts = (claims.get("given_name"), claims.get("family_name"))
    return Message(
        deployment=_id(claims[CLAIM + "deployment_id"]),
        context=_id(context["id"]),
        course_title=_line(context.get("title") or context.get("label")),
        subject=_id(claims["sub"]),
        is_teacher=is_teacher,
        name=_line(claims.get("name") or " ".join(filter(None, parts))),
        email=_line(claims.get("email"), MAX_ID_LENGTH - 1),
        number=_line((claims.get(CLAIM + "lis") or {}).get("person_sourcedid")),
        time_zone=_line(custom.get("time_zone")),
        resource="" if is_picking else _id(claims[CLAIM + "resource_link"]["id"]),
        picked=_line(custom.get("assignment")),
        line_item=str(grades.get("lineitem") or "")
        if SCORE_SCOPE in grades.get("scope", ())
        else "",
        picking=claims[PICKING] if is_picking else None,
    )


def _id(value: object) -> str:
    """An id is never shortened, or two people could become one."""
    if not 0 < len(str(value)) <= MAX_ID_LENGTH or not str(value).isprintable():
        raise ValueError("An id is empty, too long or unprintable.")
    return str(value)


def _line(value: object, limit: int = MAX_NAME_LENGTH) -> str:
    text = unicodedata.normalize("NFKC", plain(str(value or "")))
    return " ".join("".join(filter(str.isprintable, text)).split())[:limit].strip()
