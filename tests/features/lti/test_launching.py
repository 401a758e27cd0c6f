"""Who a launch signs in, and the launches that are refused."""

import jwt
import pytest
from sqlalchemy import func, select, update

from tests.support.course_site import ROLE, key_pair
from tests.support.linked_course import IN_A_WINDOW, fields
from tests.support.visitor import words
from webapp.accounts.tables import Person
from webapp.features.classroom.tables import Classroom, Student
from webapp.features.lti.message import CLAIM
from webapp.features.lti.tables import Launch, Platform
from webapp.storage.base import now


def is_refused(browser):
    return browser.page.status_code == 400 and browser.me() is None


def test_a_student_arrives_signed_in_and_comes_back_to_the_same_account(course):
    assignment = course.pick(title="Four tones")
    student = course.launch("student-1", name="Student One")
    assert student.page.request.path == f"/classwork/{assignment}"
    assert "Four tones" in words(student.page)
    assert course.launch("student-1", name="Renamed").me()["id"] == student.me()["id"]
    assert course.launch("student-2", name="Student One").me()["name"] == "Student One (2)"
    assert course.one(select(Student.email).filter_by(name="Student One")) == "Student@school.test"


def test_a_second_launch_does_not_end_the_first_tab(course):
    course.pick()
    student = course.launch("student-1")
    cookie = student.get_cookie("tonetrace").value
    assert course.launch("student-1", browser=student).get_cookie("tonetrace").value == cookie


def test_instructors_share_the_courses_class_and_no_other(course):
    assignment = course.pick()
    assert course.launch("teacher-2", "Instructor").page.request.path.endswith(assignment)
    elsewhere = course.launch("teacher-1", "Instructor", course="Chinese 102")
    assert elsewhere.get(f"/assignments/{assignment}").status_code == 404


def test_a_copied_course_gets_its_own_copy_of_an_assignment(course):
    assignment = course.pick(title="Four tones")
    student = course.launch("student-1", course="Chinese 101, next term")
    assert "Four tones" in words(student.page)
    assert assignment not in student.page.request.path
    again = course.launch("student-2", course="Chinese 101, next term")
    assert again.page.request.path == student.page.request.path


def test_a_deleted_assignment_is_named_as_the_cause(course):
    assignment = course.pick()
    course.teacher.post(f"/assignments/{assignment}/delete")
    assert "was deleted" in course.launch("student-1").page.text


def test_in_a_frame_a_launch_first_asks_for_a_window(course, client):
    page = client.get(course.platform.login_url("student-1", "Learner", 0))
    assert 'target="_blank"' in page.text
    assert "frame-ancestors *" in page.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in page.headers
    sent_on = client.post("/lti/login", data=fields(page) | {"window": ""}, csrf=False)
    assert sent_on.location.startswith(f"{course.platform.url}/authorise")


def test_a_launch_enters_no_account_by_its_name_and_never_the_clinic(app, course):
    course.pick()
    clinician = app.test_client().sign_up("Clinician", "clinician").me()
    for role in ("Learner", "Instructor", "Administrator"):
        claims = {"sub": clinician["id"], "preferred_username": "clinician", "email": "clinician"}
        browser = course.launch("clinician", role, name="Clinician", claims=claims)
        assert browser.me()["id"] != clinician["id"]
        assert browser.get("/clinic").status_code == browser.get("/admin").status_code == 403


def test_a_launch_does_not_follow_its_class_to_another_account(course):
    course.pick()
    course.change(update(Classroom).values(teacher_id=course.admin.me()["id"]))
    assert course.launch("teacher-1", "Instructor").me()["role"] == "teacher"
    course.change(update(Person).filter_by(role="teacher").values(role="clinician"))
    assert is_refused(course.launch("teacher-1", "Instructor"))


def test_a_message_that_is_not_right_in_every_part_is_refused(course):
    course.pick()
    course.change(update(Platform).values(deployments="deployment"))
    people = course.one(select(func.count(Person.id)))
    faults = [
        {"lifetime_s": -1},
        {"claims": {"iss": "https://other.test"}},
        {"claims": {"aud": "another client"}},
        {"claims": {"azp": "another client"}},
        {"claims": {"sub": ""}},
        {"claims": {CLAIM + "deployment_id": "another deployment"}},
        {"claims": {CLAIM + "context": "not an object"}},
        {"claims": {CLAIM + "roles": [ROLE + "Mentor"]}},
        {
            "claims": {
                CLAIM + "roles": [ROLE.replace("membership", "institution/person") + "Instructor"]
            }
        },
    ]
    for fault in faults:
        assert is_refused(course.launch("student-1", **fault)), fault
    assert course.one(select(func.count(Person.id))) == people


def test_a_forged_message_is_refused(course, client):
    course.pick()
    message = course.message(client, "student-1", "Learner")
    claims = jwt.decode(message["id_token"], options={"verify_signature": False})
    kid = {"kid": jwt.get_unverified_header(message["id_token"])["kid"]}
    forgeries = [
        jwt.encode(claims, key_pair("forger")[0], "RS256", kid),
        jwt.encode(claims, None, "none", kid),
        jwt.encode(claims, "a secret that is long enough for it", "HS256", kid),
        course.message(client, "student-1", "Learner")["id_token"],  # It has another nonce.
        "not.a.token",
    ]
    for forged in forgeries:
        assert course.send(client, message | {"id_token": forged}).status_code == 400
    assert client.me() is None
    assert course.send(client, message).status_code == 200


def test_a_replayed_message_is_refused(app, course, client):
    course.pick()
    message = course.message(client, "student-1", "Learner")
    onward = client.post("/lti/launch", data=message, csrf=False).location
    assert course.send(client, message).status_code == 400
    assert client.get(onward).status_code == 303
    assert client.get(onward).status_code == course.send(client, message).status_code == 400


def test_only_the_browser_that_began_a_launch_and_sent_it_can_finish_it(app, course, client):
    course.pick()
    other = app.test_client()
    other.page = course.send(other, course.message(client, "student-1", "Learner"))
    assert is_refused(other)
    assert client.get("/lti/enter").status_code == 400


def test_a_launch_that_waited_too_long_is_refused(course, client):
    course.pick()
    message = course.message(client, "student-1", "Learner")
    course.change(update(Launch).values(expires_at=now()))
    assert course.send(client, message).status_code == 400


@pytest.mark.parametrize("change", [{"active": False}, {"issuer": "https://other.test"}])
def test_a_paused_or_unknown_platform_launches_nothing(course, client, change):
    course.change(update(Platform).values(**change))
    page = client.get(course.platform.login_url("student-1", "Learner", 0), headers=IN_A_WINDOW)
    assert "not connected" in page.text
