"""A class, and a student in it."""

import pytest

from tests.support.school import School


@pytest.fixture
def school(app, practise):
    return School(app, practise)


@pytest.fixture
def student(school):
    return school.join("Student 01")
