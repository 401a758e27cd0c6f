"""Classes, assignments and marking, through the site's own addresses."""

import random
import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sqlalchemy import delete, func, select, update

from tests.support.harness import new_attempt, vowel
from tests.support.school import KEY
from tests.support.visitor import words
from webapp.accounts.tables import Person
from webapp.audio.pcm import to_pcm
from webapp.drills.tables import Attempt, ListPicture, ListWord, Recording
from webapp.features.classroom import codes
from webapp.features.classroom.results import results
from webapp.features.classroom.tables import Answer, Assignment
from webapp.storage.base import now
from webapp.storage.database import db

TEST = {"mode": "test", "tries": 1}


@given(st.text(codes.ALPHABET, min_size=6, max_size=12))
def test_a_code_is_read_however_it_is_typed(code):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in code)
    for typed in (f" {codes.grouped(code).lower()} ", wide, f"https://tones.example/join/{code}/"):
        assert codes.read_code(typed) == code


def test_classwork_does_not_lose_a_students_place_in_their_own_set(school, student, practise):
    practise(student, "", 1, 1, prompt={"set": "pair-1-1", "item": 4})
    school.say(student, school.assign(), 0, 1)
    assert "?set=pair-1-1&amp;item=5" in student.get("/today").text


def test_a_key_opens_the_same_account_on_another_device(school, student):
    phone = school.app.test_client()
    asked = phone.post("/join", data={"code": student.key.lower()})
    assert "Continue as Student 01" in asked.text
    assert asked.location is None, "the key would stay in a shared browser's history"
    assert phone.me() is None
    assert school.come_back(student.key).me()["id"] == student.me()["id"]


@pytest.mark.parametrize(
    "name", ["Student 01", " student  01", "Ｓｔｕｄｅｎｔ ０１", "Student 02"]
)
def test_the_code_and_a_name_never_open_a_classmates_account(school, student, client, name):
    school.teacher.post(f"{school.page}/students", data={"names": "Student 02"})
    response = client.post(school.door, data={"name": name})
    assert response.status_code == 422
    assert "already has that name" in response.text
    assert client.me() is None


def test_a_reset_ends_the_old_key_and_devices_but_keeps_the_work(school, student):
    assignment = school.assign()
    school.say(student, assignment, 0, 1)
    [key] = KEY.findall(school.teacher.post(f"/students/{student.id}/reset").text)
    assert student.me() is None
    assert school.come_back(student.key).me() is None
    assert school.come_back(key).get(f"/api/classwork/{assignment}").json["done"] == [0]


def test_a_student_replaces_their_own_key(school, student):
    [key] = KEY.findall(student.post("/classwork/key").text)
    assert school.come_back(student.key).me() is None
    assert school.come_back(key).me()["name"] == "Student 01"


def test_a_teacher_gets_no_key_to_an_account_that_is_not_the_classs(school, client):
    learner = school.join("Student 01", client.sign_up("Learner"))
    assert school.teacher.post(f"/students/{learner.id}/reset").status_code == 422
    assert learner.me()["username"] == "learner"


def test_keys_already_handed_out_survive_a_longer_roster(school):
    def add(names, **form):
        school.teacher.post(f"{school.page}/students", data={"names": names})
        return KEY.findall(school.teacher.post(f"{school.page}/slips", data=form).text)

    first, unused = add("Student 01\nStudent 02")
    [third] = add("Student 01\nStudent 02\nStudent 03")
    assert school.come_back(first).me()["name"] == "Student 01"
    assert school.come_back(third).me()["name"] == "Student 03"
    [replacement] = add("Student 01", again="")
    assert school.come_back(unused).me() is None
    assert school.come_back(replacement).me()["name"] == "Student 02"


def test_a_renewed_code_and_an_archived_class_let_nobody_in(school, student, client):
    old, assignment = school.door, school.assign()
    school.teacher.post(f"{school.page}/code")
    assert "not a class code" in client.post(old, data={"name": "Student 02"}).text
    school.teacher.post(f"{school.page}/archive")
    assert "archived" in client.post(school.door, data={"name": "Student 02"}).text
    assert school.say(student, assignment, 0, 1).json["status"] == "scored"
    assert school.rows(assignment)["Student 01"]["done"] == 0
    school.teacher.post(f"{school.page}/archive", data={"restore": ""})
    assert school.join("Student 02", client).id


def test_removal_deletes_the_classs_account_and_spares_a_students_own(school, student, client):
    learner, test = school.join("Student 02", client.sign_up("Learner")), school.assign(**TEST)
    for each in (student, learner):
        school.say(each, test, 0, 1)
        school.teacher.post(f"/students/{each.id}/remove")
    assert school.rows(test) == {}
    assert school.one(select(func.count()).select_from(Recording)) == 1
    assert len(learner.exported()["attempts.json"]) == 1
    assert "no longer yours" in school.say(learner, test, 1, 2).json["error"]


def test_the_accounts_that_a_class_made_do_not_outlive_its_teacher(school, student, client):
    school.join("Student 02", client.sign_up("Learner"))
    school.say(student, school.assign(), 0, 1)
    school.teacher.post("/account/delete")
    assert school.one(select(func.count()).select_from(Person)) == 1
    assert school.one(select(Person.name)) == "Learner"
    assert school.one(select(Recording)) is None


def test_a_due_date_is_on_the_classs_clock(school, student):
    year = now().year + 1
    school.assign(due=f"{year}-03-02T07:30")
    assert school.one(select(Assignment.due_at)) == datetime(year, 3, 1, 23, 30, tzinfo=UTC)
    assert "Mar 2, 07:30" in student.get("/today").text


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"due": f"{now().year - 1}-01-01T00:00"}, "already passed"),
        ({"due": "9999-12-31T23:59"}, "within 5 years"),
        ({"due": "soon"}, "within 5 years"),
        ({"mode": "test", "tries": "0"}, "1 to 10 tries"),
        ({"first": "3", "last": "9"}, "between 1 and 4"),
        ({"points": "0"}, "worth 1 to 1000 points"),
        ({"rule": "luck"}, "Give points for"),
        ({"audience": "chosen"}, "at least one student"),
        ({"set": "hsk3-7"}, "An assignment has 1 to 500"),
    ],
)
def test_a_bad_assignment_is_explained_and_the_form_is_kept(school, form, cause):
    typed = {"set": "four-tones-ma", "instructions": "<b>Slowly</b>", **form}
    response = school.teacher.post("/assign", data=typed)
    assert cause in response.text
    assert "&lt;b&gt;Slowly" in response.text
    assert school.one(select(Assignment)) is None


def test_work_goes_to_the_chosen_or_to_all_latecomers_included(school, student):
    everyones = school.assign(first=2, last=3)
    late = school.join("Student 02")
    chosen = school.assign(audience="chosen", students=[student.id])
    assert late.get(f"/api/sets/assignment-{everyones}").json["items"][0]["phonetic"] == "má"
    assert late.get(f"/classwork/{chosen}").status_code == 404
    assert list(school.rows(chosen)) == ["Student 01"]


def test_an_assignment_outlasts_the_list_that_it_came_from(school, student):
    address = school.teacher.post("/lists", data={"title": "Week 1", "words": "猫"}).location
    Image.new("RGB", (8, 8)).save(picture := BytesIO(), "PNG")
    upload = {"file": (BytesIO(picture.getvalue()), "file")}
    school.teacher.post(f"/api/words/{school.one(select(ListWord.id))}/picture", data=upload)
    list_id = re.search(r"\w{32}", address)[0]
    assignment = school.assign(set=f"list-{list_id}")
    school.teacher.post(f"/lists/{list_id}/delete")
    prompt = student.get(f"/api/sets/assignment-{assignment}/0").json
    assert student.get(prompt["picture"]).mimetype == "image/webp"
    school.teacher.post(f"/assignments/{assignment}/delete")
    assert school.one(select(ListPicture)) is None


def test_a_pasted_dialogue_is_assigned_as_a_dialogue(school, student):
    pasted = {"title": "Lesson 1", "words": "A：你好！\nB：你是老师吗？\nA：我是学生。"}
    list_id = re.search(r"\w{32}", school.teacher.post("/lists", data=pasted).location)[0]
    practice, test = (school.assign(set=f"list-{list_id}", **form) for form in ({}, TEST))
    assert "Dialogue of 3 lines" in words(student.get("/classwork"))
    assert "B 你是老师吗" in words(school.teacher.get(f"/assignments/{practice}"))
    school.answer(student, practice, 0, "cc")
    onward = student.get(f"/classwork/{practice}/speak").location
    assert onward == f"/dialogues/assignment-{practice}?part=B&line=0"
    assert student.get(onward).status_code == 200
    assert student.get(f"/classwork/{test}/speak").status_code == 200


def test_practice_keeps_first_and_best_resumes_and_takes_late_work(school, student):
    assignment = school.assign()
    for heard in (4, 0, 1, 2):
        assert school.say(student, assignment, 0, heard).json["status"] == "scored"
    school.say(student, assignment, 1)
    assert 'data-position="1"' in student.get(f"/classwork/{assignment}/speak").text
    assert not school.rows(assignment)["Student 01"]["late"]
    school.change(update(Assignment).values(due_at=now() - timedelta(minutes=1)))
    school.say(student, assignment, 2, 0)
    row = school.rows(assignment)["Student 01"]
    assert (row["cells"], row["done"], row["late"]) == (["wc", "--", "ff", ""], 2, True)


def test_a_test_limits_tries_and_three_unscorable_recordings_are_free(school, student):
    test = school.assign(mode="test", tries=2, last=1)
    left = []
    for heard in [(), (), (1,), (), ()]:
        assert school.say(student, test, 0, *heard).status_code == 200
        left += student.get(f"/api/classwork/{test}").json["tries_left"]
    assert left == [2, 2, 1, 1, 0]
    assert "used every try" in school.say(student, test, 0, 1).json["error"]
    assert school.one(select(func.count(Attempt.id))) == 5
    assert "1 of 1 finished" in school.teacher.get(school.page).text


def test_a_recording_sent_twice_costs_one_try(school, student):
    test = school.assign(**TEST)
    for _ in range(2):
        assert school.say(student, test, 0, 1, id="a" * 32).json["status"] == "withheld"
    assert school.queue(test) == ["a" * 32]


def test_no_verdict_of_a_test_reaches_its_student_before_release(school, student):
    test = school.assign(**TEST)
    outcome = school.say(student, test, 0, 4).json
    assert outcome.keys() == {"id", "offset_s", "status", "profile"}
    school.mark(outcome["id"], "w", comment="Keep it level")
    ask = {"attempt": outcome["id"]}
    assert student.post(f"/classwork/{test}/second-look", data=ask).status_code == 422

    def seen():
        page, exported = student.get(f"/classwork/{test}").text, student.exported()
        return [
            "Keep it level" in page,
            "Wrong" in page,
            "Wrong" in student.get("/progress").text,
            bool(student.get(f"/api/classwork/{test}").json["verdicts"]),
            bool(exported["attempts.json"]),
            bool(exported["answers.json"]),
            bool(exported["standings.json"]),
            "New from your teacher" in student.get("/classwork").text,
        ]

    assert not any(seen())
    school.teacher.post(f"/assignments/{test}/release")
    assert all(seen())
    assert school.say(student, test, 0, 1).json["status"] == "scored"
    assert school.rows(test)["Student 01"]["cells"][0] == "WW"


@pytest.mark.parametrize(("form", "has_pitch"), [({}, True), (TEST, False)])
def test_a_test_draws_no_live_pitch(school, student, form, has_pitch):
    prompt = {"set": f"assignment-{school.assign(**form)}", "item": 0}
    socket, options = school.socket(student, "/attempts"), {"namespace": "/attempts"}
    socket.emit("start", new_attempt(prompt=prompt), **options)
    samples, f0_hz = vowel(0.5), []
    for at in range(0, len(samples), 1600):
        chunk = to_pcm(samples[at : at + 1600])
        f0_hz += socket.emit("audio", at, chunk, callback=True, **options)["f0_hz"]
    assert any(f0_hz) == has_pitch


def test_a_test_closes_when_due_and_opens_again_if_extended(school, student):
    test = school.assign(**TEST)
    school.change(update(Assignment).values(due_at=now() - timedelta(seconds=1)))
    assert "closed" in school.say(student, test, 0, 1).json["error"]
    school.teacher.post(f"/assignments/{test}/settings", data={"title": "A", "instructions": ""})
    assert school.say(student, test, 0, 1).json["status"] == "withheld"


def test_the_queue_has_second_looks_then_the_least_certain(school, student):
    assignment = school.assign()
    sure, doubtful, asked = (school.say(student, assignment, n, 1).json["id"] for n in range(3))
    unscorable = school.say(student, assignment, 3).json["id"]
    school.say(student, assignment, 0, 4)  # Neither the first nor the best.
    school.change(update(Answer).filter_by(attempt_id=doubtful).values(certainty=0.5))
    form = {"attempt": asked, "question": "Was it not tone 3?"}
    student.post(f"/classwork/{assignment}/second-look", data=form)
    assert school.queue(assignment) == [asked, unscorable, doubtful, sure]
    assert school.teacher.get(f"/api/answers/{asked}").json["question"] == form["question"]
    heard = school.teacher.get(f"/api/answers/{unscorable}").json
    assert heard["pcm"]
    assert heard["outcome"]["reason"]
    for answer in (asked, unscorable):
        school.mark(answer, "c")
    assert school.queue(assignment) == [doubtful, sure]
    assert school.rows(assignment)["Student 01"]["cells"] == ["cc", "ww", "CC", "CC"]


def test_the_grid_agrees_with_the_results_that_are_exported(school, student):
    rng, test = random.Random(0), school.assign(set="pair-1-2", last=10, mode="test", tries=2)
    for item in rng.choices(range(10), k=30):
        heard = rng.choice([(), (), (1, 2), (1, 0), (4, 2), (0, 4)])
        answer = school.say(student, test, item, *heard).json.get("id")
        if answer and rng.random() < 0.3:
            school.mark(answer, rng.choice(["cc", "cf", "wc", ""]))
    row = school.rows(test)["Student 01"]
    with school.app.app_context():
        assignment = db.session.get(Assignment, test)
        cells = results(assignment)[student.id]
        assert row["done"] == sum(cell.is_done(assignment) for cell in cells.values())
    grades = {at: code[:2].lower() for at, code in enumerate(row["cells"]) if code}
    assert len(set(grades.values())) > 3
    assert grades == {
        at: cell.first.verdict[0] + cell.best.verdict[0] if cell.best else "--"
        for at, cell in cells.items()
    }


def test_an_override_stands_beside_the_scorers_verdict(school, student):
    assignment = school.assign()
    right, misjudged = (school.say(student, assignment, n, 1).json["id"] for n in range(2))
    school.mark(right, "c")
    school.mark(misjudged, "f", comment="<i>Start lower</i>")
    kept = school.teacher.get(f"/api/answers/{misjudged}").json
    assert (kept["outcome"]["syllables"][0]["verdict"], kept["verdicts"]) == ("wrong", "f")
    assert "&lt;i&gt;Start lower" in student.get(f"/classwork/{assignment}").text
    page = words(school.teacher.get(f"{school.page}/agreement"))
    assert "Whole words 50% 1 of 2" in page
    assert "Correct 1 0 0 Faulty 0 0 0 Wrong 0 1 0" in page


@pytest.mark.parametrize("form", [{"verdicts": "cc"}, {"verdicts": "x"}, {"heard": "6"}])
def test_a_mark_must_fit_the_word(school, student, form):
    answer = school.say(student, school.assign(), 0, 1).json["id"]
    assert school.mark(answer, **{"verdicts": "w"} | form).status_code == 422


def test_difficulties_count_first_tries_as_the_teacher_marked_them(school, student):
    assignment, other = school.assign(), school.join("Student 02")
    for each, item, heard in [(student, 1, 3), (student, 1, 2), (other, 1, 3), (other, 0, 1)]:
        school.say(each, assignment, item, heard)
    school.mark(school.say(student, assignment, 0, 1).json["id"], "w", heard="4")
    page = words(school.teacher.get(f"/assignments/{assignment}/difficulties"))
    assert re.search("má 2 of 2 .*mā 1 of 2", page)
    assert "Tone 2 heard as Tone 3 2 of 2 Tone 1 heard as Tone 4 1 of 2" in page


def test_an_answer_whose_recording_has_expired_can_still_be_opened(school, student):
    assignment = school.assign()
    answer = school.say(student, assignment, 0, 1).json["id"]
    school.change(delete(Recording))
    assert school.teacher.get(f"/api/answers/{answer}").json["pcm"] is None
    assert 'type="button" disabled' in student.get(f"/classwork/{assignment}").text


def test_only_an_assignments_teacher_is_told_of_answers_and_new_students(school, student):
    assignment = school.assign()
    sockets = [school.socket(client, "/grid") for client in (school.teacher, student)]
    for socket in sockets:
        socket.emit("watch", assignment, namespace="/grid")
    school.say(student, assignment, 0, 1)
    school.join("Student 02")  # Which asks for every row.
    heard = [[event["args"] for event in socket.get_received("/grid")] for socket in sockets]
    assert heard == [[[student.id], [""]], []]
