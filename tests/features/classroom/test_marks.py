"""Unsure tries, marks that say what was heard, a test's rules, and what students are told."""

import json
import re
from datetime import timedelta
from io import BytesIO

import pytest
from openpyxl import load_workbook
from sqlalchemy import update

from tests.support.harness import new_attempt, vowel, wav
from tests.support.visitor import words
from webapp.features.classroom.tables import Assignment, Reopening
from webapp.storage.base import now

TEST = {"mode": "test", "tries": 1}
NEXT_YEAR = f"{now().year + 1}-06-01T12:00"


def cells(school, assignment):
    return school.rows(assignment)["Student 01"]["cells"]


def sheets(school, assignment):
    book = load_workbook(
        BytesIO(school.teacher.get(f"/assignments/{assignment}/results.xlsx").data)
    )
    return [dict(zip(*list(sheet.values)[:2], strict=True)) for sheet in book]


def test_unsure_is_its_own_result_and_comes_first_in_the_queue(school, student):
    assignment = school.assign(set="pair-1-2", last=3)
    asked = school.answer(student, assignment, 1, "cw")
    sure = school.answer(student, assignment, 2, "cc")
    unsure = school.answer(student, assignment, 0, "cu")
    student.post(f"/classwork/{assignment}/second-look", data={"attempt": asked})
    assert cells(school, assignment) == ["uu", "ww?", "cc"]
    assert sheets(school, assignment)[1]["Best result"] == "Not sure"
    assert "1 recording needs your ear" in words(school.teacher.get(school.page))
    difficulties = words(school.teacher.get(f"/assignments/{assignment}/difficulties"))
    assert difficulties.partition("Confusions")[0].count("1 of 1") == 1
    school.mark(unsure, "", comment="A comment settles nothing")
    assert school.queue(assignment) == [unsure, asked, sure]
    school.mark(unsure, "cw")
    agreement = words(school.teacher.get(f"{school.page}/agreement"))
    assert "Syllables 100% 1 of 1" in agreement
    assert "Not sure 0 0 1" in agreement


def test_the_try_after_an_unsure_one_is_the_first_until_the_teacher_settles_that(school, student):
    assignment = school.assign(last=1)
    unsure, second = (school.answer(student, assignment, 0, verdict) for verdict in "uc")
    assert (cells(school, assignment), school.queue(assignment)) == (["cc"], [unsure, second])
    school.mark(unsure, "w")
    assert cells(school, assignment) == ["Wc"]


def test_unsure_and_unjudged_recordings_share_a_tests_three_free_ones(school, student):
    test, left = school.assign(**TEST, set="pair-1-2", last=2), []
    school.say(student, test, 0)
    for _ in range(3):
        school.answer(student, test, 0, "cu")
        left.append(student.get(f"/api/classwork/{test}").json["tries_left"][0])
    assert left == [1, 1, 0]
    school.answer(student, test, 1, "wu")  # A miss, whatever its other syllable was.
    assert student.get(f"/api/classwork/{test}").json["tries_left"] == [0, 0]


def test_a_try_that_a_mark_makes_the_best_is_queued_and_not_called_marked(school, student):
    assignment = school.assign(last=1)
    first, second = (school.answer(student, assignment, 0, "c") for _ in range(2))
    assert school.queue(assignment) == [first]
    assert school.mark(first, "w").json == {"waiting": [second]}
    assert (cells(school, assignment), school.queue(assignment)) == (["Wc"], [second])


@pytest.mark.parametrize(("retry", "is_late"), [("c", True), ("w", False)])
def test_the_grid_and_the_export_agree_on_lateness_and_words_done(school, student, retry, is_late):
    assignment = school.assign()
    school.answer(student, assignment, 0, "w")
    school.say(student, assignment, 1)
    school.change(update(Assignment).values(due_at=now() - timedelta(minutes=1)))
    school.answer(student, assignment, 0, retry)
    row, (totals, word) = school.rows(assignment)["Student 01"], sheets(school, assignment)
    assert row["late"] == bool(totals["Late"]) == bool(word["Late"]) == is_late
    assert row["done"] == totals["Done"] == 1


@pytest.mark.parametrize(
    ("form", "is_taken"), [({}, True), (TEST, False), (TEST | {"takes_files": ""}, True)]
)
def test_a_test_takes_a_file_only_if_its_teacher_says_so(school, student, form, is_taken):
    assignment = school.assign(**form)
    attempt = new_attempt(prompt={"set": f"assignment-{assignment}", "item": 0})
    upload = {"attempt": json.dumps(attempt), "audio": (BytesIO(wav(vowel(0.2))), "audio")}
    response = student.post("/api/attempts", data=upload)
    assert ("takes no files" not in response.text) == is_taken
    assert bool(school.queue(assignment)) == is_taken


def test_a_released_test_refuses_a_new_due_date(school):
    test = school.assign(**TEST)
    school.teacher.post(f"/assignments/{test}/release")
    form = {"title": "A", "due": NEXT_YEAR}
    refused = school.teacher.post(f"/assignments/{test}/settings", data=form)
    assert (refused.status_code, "Reopen it for one student" in refused.text) == (422, True)


def test_a_released_test_is_reopened_for_one_student_and_withheld_from_them(school, student):
    test, other = school.assign(**TEST), school.join("Student 02")
    reopen = f"/assignments/{test}/reopen"
    school.teacher.post(f"/assignments/{test}/release")
    assert "not passed" in school.teacher.post(reopen, data={"student": student.id, "due": ""}).text
    school.teacher.post(reopen, data={"student": student.id, "due": NEXT_YEAR})
    assert "Jun 1, 12:00" in student.get("/today").text

    assert school.say(student, test, 0, 1).json["status"] == "withheld"
    assert "used every try" in school.say(student, test, 0, 1).json["error"]
    assert school.say(other, test, 0, 1).json["status"] == "scored"
    assert [row["done"] for row in school.rows(test).values()] == [1, 0]
    school.teacher.post(f"/assignments/{test}/release")
    exported = student.exported()
    assert not any(exported[f"{name}.json"] for name in ("attempts", "answers", "standings"))
    school.change(update(Reopening).values(due_at=now()))
    assert "closed" in school.say(student, test, 1, 2).json["error"]

    school.teacher.post(reopen, data={"student": student.id, "end": ""})
    assert "Points 2.5 / 10" in words(student.get(f"/classwork/{test}"))
    assert len(student.exported()["attempts.json"]) == 1


def test_a_student_is_told_of_marks_until_they_have_been_shown_the_latest(school, student):
    assignment = school.assign(last=1)
    answer = school.answer(student, assignment, 0, "w")

    def is_told():
        return "New from your teacher" in student.get("/today").text

    def open_results():
        return {
            "news": re.search('data-news="(.*?)"', student.get(f"/classwork/{assignment}").text)[1]
        }

    assert not is_told()
    school.mark(answer, "f")
    shown = open_results()
    school.mark(answer, "f", comment="Start higher")
    student.post(f"/api/classwork/{assignment}/seen", data=shown)
    assert is_told()
    student.post(f"/api/classwork/{assignment}/seen", data=open_results())
    assert not is_told()


def test_a_signed_out_student_types_their_key_and_arrives_at_the_assignment(
    school, student, client
):
    wanted = f"/classwork/{school.assign()}"
    asked = client.get(wanted).location
    assert "Type your key" in client.get(asked).text
    form = {"code": student.key, "confirmed": ""}
    assert client.post(asked, data=form).location == wanted
    assert client.post("/join?next=/elsewhere", data=form).location == "/classwork"


@pytest.mark.parametrize("lan_url", [None, "https://192.0.2.7:8443/"])
def test_no_page_offers_a_loopback_address(school, lan_url):
    school.app.config["LAN_URL"] = lan_url
    school.teacher.post(f"{school.page}/students", data={"names": "Student 01"})
    pages = school.teacher.get(f"{school.page}/code"), school.teacher.post(f"{school.page}/slips")
    for page in pages:
        assert "localhost" not in page.text
        assert ('class="qr"' in page.text) == ("192.0.2.7:8443/join" in page.text) == bool(lan_url)
    assert 'href="/connect"' in pages[0].text
