"""Forms that are sent again, or late. tests/test_repeats.py sends every route twice."""

import re
from datetime import timedelta
from io import BytesIO

import pytest
from sqlalchemy import func, select, update

from tests.support.clinic import RECORD
from tests.support.forms import form_in
from tests.support.lists import create, photo, words_of
from tests.support.school import KEY, School
from webapp.drills.retention import Retention
from webapp.drills.tables import ListPicture, ListWord
from webapp.features.classroom.tables import Answer, Classroom, Student
from webapp.features.clinic.tables import Child
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.tables import Receipt

STALE = "changed after you opened it"


@pytest.fixture
def school(app, practise):
    return School(app, practise)


@pytest.fixture
def joined(school, client):
    """The form that a student has sent, and the key that it gave."""
    form = form_in(client.get(school.door), "name") | {"name": "Student 01"}
    [key] = KEY.findall(client.post(school.door, data=form, csrf=False).text)
    return form, key


def test_a_reload_shows_the_same_key_which_the_database_does_not(school, client, joined):
    form, key = joined
    assert KEY.findall(client.post(school.door, data=form, csrf=False).text) == [key]
    assert school.come_back(key).me()["name"] == "Student 01"
    kept = school.one(select(Receipt.answer)) + school.one(select(Receipt.id)).encode()
    assert key.encode() not in kept
    assert form["form_id"][0].encode() not in kept


def test_the_next_person_at_the_computer_gets_neither_key_nor_account(school, client, joined):
    client.post("/sign-out")
    again = client.post(school.door, data=joined[0], csrf=False)
    assert again.status_code == 409
    assert not KEY.findall(again.text)
    assert client.me() is None


def test_an_old_answer_is_dropped_and_still_nothing_happens_again(app, school, client, joined):
    school.change(update(Receipt).values(created_at=now() - timedelta(days=30)))
    with app.app_context():
        Retention().sweep()
    assert school.one(select(Receipt.answer)) is None
    assert "already sent" in client.post(school.door, data=joined[0], csrf=False).text
    assert school.one(select(func.count(Student.id))) == 1


def test_a_form_that_was_filled_in_anew_is_a_new_request(school):
    form = form_in(school.teacher.get("/classes"), "name") | {"time_zone": "UTC"}
    for name in ("Class 2", "Class 2", "Class 3"):
        school.teacher.post("/classes", data=form | {"name": name})
    assert school.one(select(func.count(Classroom.id))) == 3


def test_a_stranger_leaves_no_receipt(school, client):
    for path in ("/settings", "/sign-out", "/review", "/account/delete"):
        assert client.post(path, data={"form_id": "any"}).status_code == 303
    assert school.one(select(Receipt)) is None


def test_a_stale_record_does_not_restore_withdrawn_consent(app, client):
    client.sign_up("Clinician", "clinician")
    page = client.post("/clinic/children/new", data=RECORD).location + "/edit"
    left_open, withdrawal = (form_in(client.get(page), "born") for _ in range(2))
    del withdrawal["consent"]
    assert client.post(page, data=withdrawal).status_code == 303

    refused = client.post(page, data=left_open | {"device_notes": "New processor"})
    assert refused.status_code == 409
    assert STALE in refused.text
    assert client.post(page, data=form_in(refused, "born")).status_code == 303
    with app.app_context():
        child = db.session.scalar(select(Child))
        assert (child.consent_on, child.device_notes) == (None, "New processor")


def test_each_editing_form_keeps_a_newer_change(school):
    student, teacher = school.join("Student 01"), school.teacher
    _, list_id = create(teacher, "猫\n狗")
    for page, field in [
        (f"{school.page}/settings", "name"),
        (f"/students/{student.id}", "name"),
        (f"/assignments/{school.assign()}/settings", "title"),
        (f"/lists/{list_id}", "title"),
        (f"/lists/{list_id}", f"meaning-{words_of(teacher)[0]['id']}"),
    ]:
        older, newer = (form_in(teacher.get(page), field) for _ in range(2))
        assert teacher.post(page, data=newer | {field: "Newer"}).status_code == 303, page
        refused = teacher.post(page, data=older)
        assert STALE in refused.text, page
        assert form_in(refused, field)[field] == ["Newer"], page
        assert teacher.post(page, data=form_in(refused, field)).status_code == 303, page


def test_a_mark_does_not_clear_a_question_that_was_never_shown(school):
    student, assignment = school.join("Student 01"), school.assign()
    answer = school.say(student, assignment, 0, 2).json["id"]
    seen = school.teacher.get(f"/api/answers/{answer}").json["seen"]
    student.post(f"/classwork/{assignment}/second-look", data={"attempt": answer})
    assert school.mark(answer, "w", seen=seen).status_code == 409
    assert school.one(select(Answer.second_look))
    seen = school.teacher.get(f"/api/answers/{answer}").json["seen"]
    assert school.mark(answer, "w", seen=seen).status_code == 200


def test_deleting_a_teacher_names_their_classes_and_can_pass_them_on(app, school):
    student, teacher = school.join("Student 01"), school.teacher
    colleague = app.test_client().sign_up("Colleague", "teacher")
    _, list_id = create(teacher, "猫")
    upload = {"file": (BytesIO(photo()), "file")}
    teacher.post(f"/api/words/{school.one(select(ListWord.id))}/picture", data=upload)
    assignment = school.assign(set=f"list-{list_id}")
    page = teacher.get("/account")
    assert re.search("Class 1. Students: 1. .* deleted with it: 1", page.text)

    for nobody in ("Teacher", "Nobody"):
        assert teacher.post("/account/delete", data={"heir": nobody}).status_code == 422
    teacher.post("/account/delete", data=form_in(page, "heir") | {"heir": "colleague"})
    assert teacher.me() is None
    assert "Student 01" in colleague.get(f"{school.page}/students").text
    assert student.get(f"/api/sets/assignment-{assignment}/0/picture").status_code == 200
    assert school.one(select(ListPicture.person_id)) == colleague.me()["id"]


def test_one_administrator_stays(app):
    first, second = (app.test_client().sign_up(name, "admin") for name in "AB")
    assert first.post("/account/delete").status_code == 303
    assert "needs an administrator" in second.post("/account/delete").text
    assert second.me()["role"] == "admin"
