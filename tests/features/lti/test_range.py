"""The range of words, when a set is picked from inside a course."""

from sqlalchemy import select

from tests.support.linked_course import fields
from webapp.features.classroom.tables import Assignment


def test_a_range_past_the_end_of_the_set_is_refused(course):
    frame = course.launch("teacher-1", "Instructor", None)
    form = {"ticket": fields(frame.page)["ticket"], "set": "hsk3-1", "first": 2, "last": 9999}
    assert "Choose words between 1 and" in frame.post("/lti/pick", data=form, csrf=False).text
    assert course.one(select(Assignment.id)) is None
