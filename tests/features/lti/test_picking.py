"""Picking a set from inside a course."""

from sqlalchemy import select

from tests.support.linked_course import fields
from webapp.features.classroom.tables import Assignment


def test_a_pasted_dialogue_becomes_an_item_with_a_gradebook_column(course):
    course.pick(words="第三课\nA：你好！\nB：你好！", points=20)
    [item] = course.platform.items
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("第三课", 20)
    assert course.one(select(Assignment.kind)) == "dialogue"
    assert "第三课 (2)" in course.launch("teacher-2", "Instructor", None).page.text


def test_a_part_of_a_library_set_can_be_picked(course):
    course.pick(set="hsk3-1", first=11, last=30, rule="")
    assert course.one(select(Assignment.size)) == 20
    assert "lineItem" not in course.platform.items[0]


def test_a_row_that_cannot_be_read_is_named_and_the_form_can_be_sent_again(course):
    frame = course.launch("teacher-1", "Instructor", None)
    form = {"ticket": fields(frame.page)["ticket"], "words": "咖啡\n米饭 mi3"}
    page = frame.post("/lti/pick", data=form, csrf=False)
    assert "row 2" in page.text
    assert "米饭 mi3</textarea>" in page.text
    form["words"] = "咖啡"
    assert [frame.post("/lti/pick", data=form, csrf=False).status_code for _ in "12"] == [200, 400]


def test_the_ticket_opens_the_preview_and_signs_nobody_in(course):
    frame = course.launch("teacher-1", "Instructor", None)
    ticket = fields(frame.page)["ticket"]
    asked = {"data": {"text": "咖啡"}, "headers": {"X-CSRF-Token": ticket}}
    assert frame.post("/api/lti/import/words", **asked).json["rows"][0]["pinyin"] == "kā fēi"
    assert frame.get("/lti/enter", query_string={"ticket": ticket}).status_code == 400
    assert frame.me() is None


def test_a_student_cannot_pick(course, client):
    assert "Only a teacher" in course.launch("student-1", "Learner", None).page.text
    course.pick()
    message = course.message(client, "student-1", "Learner")
    ticket = client.post("/lti/launch", data=message, csrf=False).location.partition("=")[2]
    assert client.post("/lti/pick", data={"ticket": ticket, "words": "茶"}).status_code == 400
