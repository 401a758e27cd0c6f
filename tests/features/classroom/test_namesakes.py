"""Namesakes in a roster that has only e-mail addresses, as Moodle's has."""

import pytest
from sqlalchemy import select

from webapp.features.classroom.tables import Student
from webapp.storage.database import db

FIRST = {"Student A": "a@school.example", "Student A (2)": "b@school.example"}


def imported(school, letters):
    lines = [f"Student A,{letter}@school.example" for letter in letters]
    names = "\n".join(["Name,Email address", *lines])
    assert school.teacher.post(f"{school.page}/students", data={"names": names}).status_code == 303
    with school.app.app_context():
        return dict(db.session.execute(select(Student.name, Student.email)).all())


@pytest.mark.parametrize(
    ("again", "added"), [("ba", {}), ("b", {}), ("cab", {"Student A (3)": "c@school.example"})]
)
def test_each_keeps_their_address_and_so_their_points_in_any_order(school, again, added):
    assert imported(school, "ab") == FIRST
    assert imported(school, again) == FIRST | added
