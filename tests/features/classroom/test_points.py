"""Points by each rule, the gradebook, and the files for Canvas and Moodle."""

import base64
import re

import pytest
from sqlalchemy import delete, select, update

from tests.support.visitor import words
from tests.support.workbooks import csv_rows
from webapp.features.classroom import roster
from webapp.features.classroom.assignments import create_assignment
from webapp.features.classroom.points import Points, points_changed, points_of
from webapp.features.classroom.roster import Entry
from webapp.features.classroom.tables import Assignment, Classroom, Standing, Student
from webapp.features.games.tables import Round
from webapp.mandarin.drill import Item
from webapp.mandarin.target import parse_target
from webapp.storage.database import db

FIVE_WORDS = {"set": "pair-1-2", "last": 5}  # Ten syllables, so a point for each.


def points(school, assignment, student):
    with school.app.app_context():
        return points_of(db.session.get(Assignment, assignment), student.id)


def add(school, *entries):
    with school.app.app_context():
        classroom = db.session.scalar(select(Classroom))
        added = [student.name for student in roster.add_students(classroom, entries)]
        db.session.commit()
    return added


def exported(school, name):
    return csv_rows(school.teacher.get(f"{school.page}/gradebook/{name}").data)


@pytest.mark.parametrize(("rule", "earned"), [("first", 4.5), ("best", 6.5), ("taking_part", 8)])
def test_each_rule(school, student, rule, earned):
    assignment = school.assign(**FIVE_WORDS, rule=rule)
    assert points(school, assignment, student) is None
    for item, verdicts in [(0, "cc"), (1, "ww"), (1, "cc"), (1, "cw"), (2, "cf"), (3, "wc")]:
        school.answer(student, assignment, item, verdicts)
    assert points(school, assignment, student) == Points(earned, 10)
    page = words(student.get(f"/classwork/{assignment}"))
    assert f"Points {earned} / 10" in page
    assert "You earn points" in page


def test_an_unsure_syllable_is_left_out_until_the_teacher_marks_it(school, student):
    assignment = school.assign(**FIVE_WORDS)
    doubtful = school.answer(student, assignment, 0, "cu")
    assert points(school, assignment, student) == Points(1.11, 10, provisional=True)
    for item, verdicts in enumerate(["cc", "cc", "cc", "cw"], 1):
        school.answer(student, assignment, item, verdicts)
    assert points(school, assignment, student) == Points(8.89, 10)  # 8 of 9.
    school.mark(doubtful, "cw")
    assert points(school, assignment, student) == Points(8, 10)


def test_a_latin_name_earns_nothing_and_costs_nothing(school, student):
    target = parse_target("Anna来了")
    with school.app.app_context():
        item = Item(target.hanzi, "", target.pinyin, "")
        assignment = create_assignment(db.session.scalar(select(Classroom)), "A", [item]).id
        db.session.commit()
    name = "c" * (len(target.syllables) - 2)
    for verdicts, earned in [("ww", 0), ("cw", 5), ("cc", 10)]:
        school.answer(student, assignment, 0, name + verdicts)
        assert points(school, assignment, student) == Points(earned, 10)


def test_nothing_but_unsure_syllables_is_provisional(school, student):
    assignment = school.assign(last=1)
    school.answer(student, assignment, 0, "u")
    assert points(school, assignment, student) == Points(0, 10, provisional=True)
    assert "Provisional points 0 / 10" in words(student.get(f"/classwork/{assignment}"))


def test_every_change_of_points_is_signalled_and_a_tests_wait_for_release(school, student):
    test, sent = school.assign(mode="test", tries=1, last=1), []

    def listen(assignment, student_id):
        sent.append((student_id, points_of(assignment, student.id)))

    with points_changed.connected_to(listen):
        answer = school.answer(student, test, 0, "w")
        school.teacher.post(f"/assignments/{test}/release")
        school.mark(answer, "f")
        school.teacher.post(f"/assignments/{test}/settings", data={"title": "A", "points": 4})
    assert sent == [
        (student.id, None),
        (None, Points(0, 10)),
        (student.id, Points(5, 10)),
        (None, Points(2, 4)),
    ]


def test_an_assignment_from_before_points_keeps_its_grid_and_can_be_given_a_rule(school, student):
    assignment = school.assign(title="Old", last=2)
    school.answer(student, assignment, 0, "c")
    school.change(delete(Standing))
    school.change(update(Assignment).values(rule=None, syllables=None))
    assert school.rows(assignment)["Student 01"]["cells"] == ["cc", ""]
    assert "Open one to choose a rule: Old" in words(school.teacher.get(f"{school.page}/gradebook"))
    school.teacher.post(
        f"/assignments/{assignment}/settings", data={"title": "Old", "rule": "best"}
    )
    assert points(school, assignment, student) == Points(5, 10)


@pytest.fixture
def graded(school, student):
    """Student 01 has 7.5 points, and provisional ones. Student 02 has begun nothing."""
    add(
        school,
        Entry("Student 01", "007301", "s01@school.example", "A", canvas_id="41"),
        Entry("Student 02", "007302", section="B", login="s02"),
    )
    week = school.assign(title="Week (1)", last=2)
    again = school.assign(
        title="Week (1)", last=1, points=5, audience="chosen", students=student.id
    )
    school.assign(title="For fun", rule="")
    for assignment, item, verdict in [(week, 0, "c"), (week, 1, "f"), (again, 0, "u")]:
        school.answer(student, assignment, item, verdict)
    return school


def test_the_gradebook_totals_what_each_student_was_given(graded):
    page = words(graded.teacher.get(f"{graded.page}/gradebook"))
    assert "Student 01 7.5* / 15 7.5 0* Student 02 0 / 10 – Points with" in page
    assert "Student 01" not in words(graded.teacher.get(f"{graded.page}/gradebook?section=B"))
    assert exported(graded, "gradebook.csv")[1:] == [
        ["Student 01", "007301", "s01@school.example", "A", "7.5", "0.0", "7.5", "15", "Week (1)"],
        ["Student 02", "007302", "", "B", "", "", "0", "10", ""],
    ]


def test_canvass_file(graded):
    assert exported(graded, "canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week [1]", "Week [1] #2"],
        ["Points Possible", "", "", "", "", "10", "5"],
        ["Student 01", "41", "007301", "s01@school.example", "A", "7.5", ""],
        ["Student 02", "", "007302", "s02", "B", "", ""],
    ]


def test_moodles_file_has_the_id_that_most_have_and_no_row_without_it(graded):
    graded.join("Student 03")
    assert exported(graded, "moodle.csv") == [
        ["ID number", "Name", "Week (1)", "Week (1) #2"],
        ["007301", "Student 01", "7.5", ""],
        ["007302", "Student 02", "", ""],
    ]
    assert "not given: Student 03" in words(graded.teacher.get(f"{graded.page}/gradebook"))
    graded.change(update(Student).values(number="", email="", login=""))
    assert "Moodle needs" in graded.teacher.get(f"{graded.page}/gradebook/moodle.csv").text


def test_an_unreleased_tests_points_stay_out_of_the_course_sites_files(school, student):
    test = school.assign(mode="test", tries=1, last=1)
    school.answer(student, test, 0, "c")
    assert exported(school, "canvas.csv")[-1][-1] == ""
    school.teacher.post(f"/assignments/{test}/release")
    assert exported(school, "canvas.csv")[-1][-1] == "10"


def test_a_roster_knows_a_student_by_id_or_name_and_keeps_namesakes_apart(school):
    first = (
        Entry("Student 01", "7301", "home@family.example"),
        Entry("Student 02", "2", section="A"),
    )
    assert add(school, *first) == ["Student 01", "Student 02"]
    second = (
        Entry("01, Student", "7301", section="B"),
        Entry("Student 01", "7309"),
        Entry("Student 03", "2", "home@family.example"),
    )
    assert add(school, *second) == ["Student 01 (2)", "Student 03"]
    assert add(school, *first, *second) == []
    kept = school.one(select(Student).filter_by(name="Student 01"))
    assert (kept.email, kept.section) == ("home@family.example", "B")


def test_enrolling_never_takes_an_existing_place(school, student):
    with school.app.app_context():
        enrolled = roster.enrol(db.session.scalar(select(Classroom)), Entry("Student 01", "7301"))
        assert (enrolled.name, enrolled.number) == ("Student 01 (2)", "7301")
        assert enrolled.joined_at
        assert not enrolled.key_digest


def test_keys_can_be_downloaded(school):
    add(school, Entry("学生甲", "7301", "s01@school.example"))
    page = school.teacher.post(f"{school.page}/slips").text
    [_, row] = csv_rows(base64.b64decode(re.search('base64,(.*?)"', page)[1]))
    assert row[:3] == ["学生甲", "7301", "s01@school.example"]
    assert school.come_back(row[4]).me()["name"] == "学生甲"


def test_canvass_own_export_is_a_roster_whose_ids_go_back_to_it(school):
    lines = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (812)",
        "    Points Possible,,,,,20",
        '"One, Student",41,007301,s01,Period 2,18',
    ]
    school.teacher.post(f"{school.page}/students", data={"names": "\n".join(lines)})
    assert exported(school, "canvas.csv")[2:] == [
        ["One, Student", "41", "007301", "s01", "Period 2"]
    ]


def test_a_game_is_classwork_and_gives_a_point_a_round(school, student):
    assert "nothing to do" in student.get("/classwork").text
    school.teacher.post(f"/games{school.page}", data={"level": "pitch", "tone": "1", "rounds": 3})
    assert "nothing to do" not in student.get("/classwork").text
    student.post("/api/games/rounds", data={"level": "pitch", "utc_offset_min": 0})
    school.change(update(Round).values(earned=True))
    assert [row[5:] for row in exported(school, "canvas.csv")] == [["High and low"], ["3"], ["1"]]
