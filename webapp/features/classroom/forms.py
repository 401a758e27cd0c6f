"""The classroom's forms."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from wtforms import (
    IntegerField,
    SelectField,
    SelectMultipleField,
    StringField,
    TextAreaField,
)
from wtforms.validators import Optional

from webapp.accounts.forms import EntryForm, name_field
from webapp.features.classroom.assignments import MAX_TITLE_LENGTH, MAX_TRIES, USUAL_POINTS
from webapp.features.classroom.points import MAX_POINTS, RULES
from webapp.features.classroom.roster import time_zones
from webapp.features.classroom.roster_import import MAX_DETAIL_LENGTH
from webapp.features.classroom.tables import Answer, Assignment, Classroom, Student
from webapp.mandarin.drill import DrillSet, Item
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.web.forms import Flag, Form, choice, note, text

FURTHEST_YEARS = 5
MINUTE = "%Y-%m-%dT%H:%M"  # As a datetime-local input has it.


class ClassForm(Form):
    name = name_field(N_("Name of the class"))
    time_zone = SelectField(
        N_("Time zone of its due dates"),
        choices=lambda: {"": ""} | {zone: zone.replace("_", " ") for zone in time_zones()},
        validate_choice=False,  # `roster.describe` says what is wrong.
        render_kw={"required": True},
    )


class RosterForm(Form):
    names = TextAreaField(N_("Names"), default="")


def _detail(label: str) -> StringField:
    return text(label, maxlength=MAX_DETAIL_LENGTH, autocomplete="off")


class StudentForm(Form):
    name = name_field(N_("Name in this class"))
    number = _detail(N_("Student ID"))
    email = _detail(N_("E-mail address"))
    section = _detail(N_("Section"))
    login = _detail(N_("Username in Canvas or Moodle"))
    canvas_id = _detail(N_("Canvas’s own ID"))


class CodeForm(Form):
    code = text(
        N_("Class code or personal key"),
        required=True,
        maxlength=200,
        autocomplete="off",
        autocapitalize="characters",
        spellcheck="false",
    )


class JoinForm(EntryForm):
    name = name_field(N_("Your name"))


class ReturnForm(EntryForm):
    code = text()
    confirmed = Flag("")


class DueForm(Form):
    due = text(N_("Due"), type="datetime-local")

    def due_at(self, classroom: Classroom) -> datetime | None:
        """The due date, which was typed on the class's clock."""
        if not self.due.data:
            return None
        try:
            due_at = datetime.fromisoformat(self.due.data).replace(
                tzinfo=ZoneInfo(classroom.time_zone)
            )
        except ValueError:
            due_at = None
        if due_at is None or abs(due_at.year - now().year) > FURTHEST_YEARS:
            raise InputError(N_("Choose a due date within %(limit)s years."), limit=FURTHEST_YEARS)
        return due_at


class ReopeningForm(DueForm):
    student = text()
    end = Flag("")


class AssignmentForm(DueForm):
    """What can still be changed after an assignment is given."""

    title = text(N_("Name"), maxlength=MAX_TITLE_LENGTH, autocomplete="off")
    instructions = note(N_("Instructions (optional)"))
    audience = StringField("", default="everyone")
    students = SelectMultipleField("", default=(), validate_choice=False)
    rule = choice(N_("Give points for"), RULES | {"": N_("Nothing: no points")}, default="best")
    points = IntegerField(
        N_("Points possible"),
        default=USUAL_POINTS,
        render_kw={"min": 1, "max": MAX_POINTS, "required": True},
    )
    takes_files = Flag(N_("Accept uploaded files too. A file can be anyone’s voice."))

    def stored(self, row: Assignment) -> dict[str, Any]:
        return {
            "due": row.classroom.local(row.due_at).strftime(MINUTE) if row.due_at else "",
            "title": row.title,
            "instructions": row.instructions,
            "audience": "everyone" if row.for_everyone else "chosen",
            "students": [student.id for student in row.chosen],
            "rule": row.rule or "",
            "points": row.points,
            "takes_files": row.takes_files,
        }

    def chosen(self, classroom: Classroom) -> list[Student] | None:
        """The students who were ticked, or None for the whole class."""
        if self.audience.data != "chosen":
            return None
        return [student for student in classroom.students if student.id in self.students.data]


class NewAssignmentForm(AssignmentForm):
    set = text(N_("Choose a set"))
    first = IntegerField(N_("From word"), [Optional()], render_kw={"min": 1})
    last = IntegerField(N_("To word"), [Optional()], render_kw={"min": 1})
    mode = StringField("", default="practice")
    tries = IntegerField(
        N_("Tries for each word"), [Optional()], default=1, render_kw={"min": 1, "max": MAX_TRIES}
    )

    @property
    def test_tries(self) -> int | None:
        """None makes it practice."""
        return (self.tries.data or 0) if self.mode.data == "test" else None

    def part_of(self, drill_set: DrillSet) -> Sequence[Item]:
        """The words in the range that was typed."""
        size, first, last = len(drill_set.items), self.first.data, self.last.data
        first, last = 1 if first is None else first, size if last is None else last
        if not 1 <= first <= last <= size:
            raise InputError(N_("Choose words between 1 and %(count)s."), count=size)
        return drill_set.items[first - 1 : last]


class SecondLookForm(Form):
    attempt = text()
    question = note()


class SeenForm(Form):
    news = text()


class MarkForm(Form):
    """Marking clears the student's question, so the teacher must have seen that too."""

    verdicts = text()
    heard = text()
    comment = note()

    def stored(self, row: Answer) -> dict[str, Any]:
        return {
            "verdicts": row.teacher_verdicts,
            "heard": row.teacher_heard,
            "comment": row.comment,
            "question": (row.second_look, row.question),
        }


class ButtonsForm(Form):
    """Which of a class's second buttons was pressed: new keys for all, or undoing an archive."""

    again = Flag("")
    restore = Flag("")
