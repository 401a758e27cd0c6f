"""Namesakes in a roster, told apart by e-mail address, id or seat."""

import pytest
from sqlalchemy import select

from webapp.features.classroom.tables import Student
from webapp.storage.database import db

FIRST = {"Student A": "a@school.example", "Student A (2)": "b@school.example"}
THIRD = {"Student A (3)": "c@school.example"}


def imported(school, letters):
    return _imported(
        school, "Email address", Student.email, [f"{x}@school.example" for x in letters]
    )


def numbered(school, *numbers):
    return _imported(school, "Student ID", Student.number, numbers)


def _imported(school, heading, column, values):
    names = "\n".join([f"Name,{heading}", *(f"Student A,{value}" for value in values)])
    assert school.teacher.post(f"{school.page}/students", data={"names": names}).status_code == 303
    with school.app.app_context():
        return dict(db.session.execute(select(Student.name, column)).all())


@pytest.mark.parametrize(("again", "added"), [("ba", {}), ("b", {}), ("cab", THIRD), ("c", THIRD)])
def test_each_keeps_their_address_and_so_their_points_in_any_order(school, again, added):
    assert imported(school, "ab") == FIRST
    assert imported(school, again) == FIRST | added


@pytest.mark.parametrize(("one", "other"), [("7301", "7309"), ("7", "19")])
def test_no_name_gives_an_id_away(school, one, other):
    expected = {"Student A": one, "Student A (2)": other}
    assert numbered(school, one, other) == expected
    assert numbered(school, other, one) == expected


def test_a_namesake_stored_with_an_id_in_their_name_is_not_added_again(school):
    school.teacher.post(f"{school.page}/students", data={"names": "Student A\nStudent A (7309)"})
    assert numbered(school, "7301", "7309") == {"Student A": "7301", "Student A (7309)": "7309"}
