"""Points on their way to a platform's gradebook."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from requests import ConnectTimeout
from requests.adapters import HTTPAdapter
from sqlalchemy import select, update

from tests.support.course_site import running_course_site
from tests.support.visitor import words
from tests.support.workbooks import csv_rows
from webapp.features.classroom.assignments import end_due_reopenings
from webapp.features.classroom.tables import Classroom, Reopening, Student
from webapp.features.lti import grades
from webapp.features.lti.tables import Grade, Platform
from webapp.storage.base import now

COLUMN = 0, "student-1"


@pytest.fixture
def assignment(course):
    return course.pick()


def notice(course, assignment):
    return words(course.teacher.get(f"/assignments/{assignment}"))


def test_points_arrive_and_are_sent_again_after_an_override(course, assignment):
    student = course.launch("student-1")
    assert course.send_grades() == {}
    course.answer(student, assignment, 0, "c")
    wrong = course.answer(student, assignment, 1, "w")
    assert course.send_grades() == {COLUMN: 5}
    first = course.platform.scores[COLUMN]
    assert (first["scoreMaximum"], first["activityProgress"]) == (10, "Completed")
    course.mark(wrong, "c")
    assert course.send_grades() == {COLUMN: 10}
    assert course.platform.scores[COLUMN]["submission"] == first["submission"]
    course.mark(wrong, "c", comment="Well said")
    course.send_grades()
    assert course.platform.paths.count("/columns/0/scores") == 2


def test_provisional_points_are_not_sent_as_a_grade(course, assignment):
    unsure = course.answer(course.launch("student-1"), assignment, 0, "u")
    assert course.send_grades() == {COLUMN: None}
    assert course.platform.scores[COLUMN]["gradingProgress"] == "PendingManual"
    course.mark(unsure, "c")
    assert course.send_grades() == {COLUMN: 5}


def test_a_tests_points_wait_for_its_release(course):
    test = course.pick(words="妈", mode="test", tries=1)
    course.answer(course.launch("student-1"), test, 0, "c")
    assert course.send_grades() == {}
    course.teacher.post(f"/assignments/{test}/release")
    assert course.send_grades() == {COLUMN: 10}


def test_a_reopened_tests_points_go_out_when_its_time_is_up(course):
    test, student = course.pick(words="妈", mode="test", tries=1), course.launch("student-1")
    course.teacher.post(f"/assignments/{test}/release")
    form = {"student": course.one(select(Student.id)), "due": f"{now().year + 1}-06-01T12:00"}
    course.teacher.post(f"/assignments/{test}/reopen", data=form)
    course.answer(student, test, 0, "c")
    canvas = f"/classes/{course.one(select(Classroom.id))}/gradebook/canvas.csv"

    def sent_and_exported():
        with course.app.app_context():
            end_due_reopenings()
        return course.send_grades(), csv_rows(course.teacher.get(canvas).data)[-1][-1]

    assert sent_and_exported() == ({}, "")
    course.change(update(Reopening).values(due_at=now()))
    assert sent_and_exported() == ({COLUMN: 10}, "10")


def test_a_refused_grade_is_kept_shown_as_waiting_and_tried_again(course, assignment):
    course.answer(course.launch("student-1", name="Student One"), assignment, 0, "c")
    course.platform.failure = 503
    assert course.send_grades() == {}
    assert "1 grade is waiting" in notice(course, assignment)
    assert "Student One. localhost" in notice(course, assignment)
    assert "error 503" in notice(course, assignment)
    course.platform.failure = None
    assert course.send_grades() == {}  # Its next try is not due yet.
    course.change(update(Grade).values(due_at=now()))
    assert course.send_grades() == {COLUMN: 5}
    assert "No grades are waiting" in notice(course, assignment)


def test_a_teacher_sends_what_waited_for_a_platform_that_was_down(course, assignment, monkeypatch):

    def time_out(*_arguments, **_options):
        raise ConnectTimeout

    course.answer(course.launch("student-1"), assignment, 0, "c")
    with monkeypatch.context() as patch:
        patch.setattr(HTTPAdapter, "send", time_out)
        course.send_grades()
    assert "cannot be reached" in notice(course, assignment)
    page = course.teacher.post(f"/classes/{course.one(select(Classroom.id))}/send-grades")
    assert "1 grade is waiting" in words(course.teacher.get(page.location))
    assert course.send_grades() == {COLUMN: 5}


def test_points_that_change_while_they_are_being_sent_are_sent_again(
    course, assignment, monkeypatch
):
    answer = course.answer(course.launch("student-1"), assignment, 0, "w")
    post = grades._post

    def mark_meanwhile(*arguments):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(course.mark, answer, "c").result()
        return post(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(grades, "_post", mark_meanwhile)
        assert course.send_grades() == {COLUMN: 0}
    assert course.send_grades() == {COLUMN: 5}


def test_a_grade_goes_only_to_a_registered_address(course, assignment):
    with running_course_site() as other:
        student = course.launch("student-1", columns=f"{other.url}/columns")
        course.answer(student, assignment, 0, "c")
        course.send_grades()
        assert other.paths == []
        assert f"not allowed Tonetrace to contact {other.url}" in notice(course, assignment)


def test_a_paused_platform_is_not_contacted(course, assignment):
    course.answer(course.launch("student-1"), assignment, 0, "c")
    course.change(update(Platform).values(active=False))
    assert course.send_grades() == {}
    assert "paused" in notice(course, assignment)
