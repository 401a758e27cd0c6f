"""Rosters as teachers keep them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.accounts.credentials import tidy_name
from webapp.features.classroom.roster_import import MAX_NAMES, read_roster
from webapp.messages import InputError

NAMES = ["学生甲", "学生乙", "学生丙"]


def read_names(text):
    reading = read_roster(text)
    return [found.name for _, found in reading.found], reading.problems


@pytest.mark.parametrize(
    "text",
    [
        "学生甲\n\n学生乙\n学生丙\n",
        "学生甲、学生乙、学生丙。",
        "学生甲，学生乙，学生丙",
        "学生甲 学生乙\u3000学生丙",
        "1. 学生甲 2. 学生乙\n3、学生丙",
        "三年级二班名单\n学生甲\n学生乙\n学生丙",
        "姓名\n学生甲\n学生乙\n学生丙",
        "春季\n序号,学号,姓 名,性别\n1,2401,学生甲,女\n2,2402,学生乙,男\n3,2403,学生丙,女",
        "1\t学生甲\t女\t二班\n2\t学生乙\t男\t二班\n3\t学生丙\t女\t二班",
        "240101 学生甲 女\n240102 学生乙 男\n240103 学生丙 女",
        "序号,姓名,序号,姓名\n1,学生甲,3,学生丙\n2,学生乙,,",
        "1,学生甲,2,学生乙\n3,学生丙",
        "姓名 学号 班级\n学生甲 2401 二班\n学生乙 2402 二班\n学生丙 2403 二班",
        "学生甲\t二班\n学生乙\t二班\n学生丙\t二班",
        "姓;名\n学;生甲\n学;生乙\n学;生丙",
    ],
)
def test_a_roster_reads_the_same_however_it_is_laid_out(text):
    assert read_names(text) == (NAMES, [])


@pytest.mark.parametrize(
    "text",
    [
        "Student One\nStudent Two",
        "Student One, Student Two",
        "Class 7B\nName,Email\nStudent One,one@school.test\nStudent Two,two@school.test",
        "Name,Surname\nStudent,One\nStudent,Two",
        "Chinese 101\nStudent One\nStudent Two",
        "Last name,First name\nOne,Student\nTwo,Student",
        "Student,One,one@school.test\nStudent,Two,two@school.test",
    ],
)
def test_a_name_in_latin_letters_keeps_its_space(text):
    assert read_names(text) == (["Student One", "Student Two"], [])


def test_a_padded_name_is_one_name():
    assert read_names("甲\u3000乙\n学生丙")[0] == ["甲乙", "学生丙"]


def test_a_bad_row_is_named_and_the_others_are_kept():
    names, problems = read_names(f"No.,Name\n1,Student A\n2,\n3,{'x' * 61}\n4,B")
    assert names == ["Student A", "B"]
    assert [problem.line for problem in problems] == [3, 4]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("学生甲\n学生甲\n学生甲", ["学生甲", "学生甲 (2)", "学生甲 (3)"]),
        ("学号,姓名\n7,学生甲\n19,学生甲", ["学生甲", "学生甲 (2)"]),
        ("240101 学生甲 女\n240117 学生甲 男", ["学生甲", "学生甲 (2)"]),
        ("Child (2)\nChild\nCHILD", ["Child (2)", "Child", "CHILD (3)"]),
    ],
)
def test_namesakes_are_both_kept(text, names):
    assert read_names(text) == (names, [])
    assert read_names("\n".join(names)) == (names, [])


def test_one_name_and_number_twice_is_one_student():
    names, [problem] = read_names("学号,姓名\n7,学生甲\n7,学生甲")
    assert (names, problem.line) == (["学生甲"], 3)


def test_a_roster_has_a_limit():
    with pytest.raises(InputError, match="1000 names"):
        read_names("\n".join(f"Student {n}" for n in range(MAX_NAMES + 1)))


@given(st.text('姓名学甲 aB1.、,"\n\t\0\u3000') | st.text())
def test_any_text_gives_names_that_a_class_takes(text):
    names, _ = read_names(text)
    assert [tidy_name(name) for name in names] == names
    assert len({name.casefold() for name in names}) == len(names)


@given(
    st.lists(st.text("甲乙丙丁", min_size=2, max_size=3), min_size=1, max_size=9),
    st.sampled_from(["{name}", "{n}. {name}", "{n},{name},女", "24{n:04}\t{name}", "{name}；二班"]),
    st.sampled_from(["", "二班名单\n"]),
)
def test_no_student_is_lost_from_a_roster(typed, row, title):
    rows = [row.format(n=n, name=name) for n, name in enumerate(typed, 1)]
    names, problems = read_names(title + "\n".join(rows))
    assert ([name.split()[0] for name in names], problems) == (typed, [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Van Family, Given Middle", ["Van Family, Given Middle"]),
        ("One Two, Given Middle\nThree, Given", ["One Two, Given Middle", "Three, Given"]),
        ("Name\n1. Family, Given\nStudent Two", ["Family, Given", "Student Two"]),
        ("欧阳 甲乙", ["欧阳甲乙"]),
        ("学生甲\n山田 甲乙\n学生乙", ["学生甲", "山田甲乙", "学生乙"]),
    ],
)
def test_one_name_to_a_line_stays_whole(text, names):
    assert read_names(text) == (names, [])


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (31),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"One, Student",412,007-A,sone,CHIN 101 A,9,90
"Student, Test",499,,5f1c,CHIN 101 A,,"""
MOODLE = """First name,Last name,ID number,Institution,Email address,Groups
Student,One,2401.0,School,one@school.test,Morning"""


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        (CANVAS, ("One, Student", False, "007-A", "", "CHIN 101 A", "412", "sone")),
        (MOODLE, ("Student One", False, "2401", "one@school.test", "Morning", "", "")),
        ("ID,Name,Year\n17,Student One,2027", ("Student One", False, "17", "", "", "", "")),
        ("学号,姓名,班级\n7,学生甲,二班", ("学生甲", False, "7", "", "二班", "", "")),
        ("2401\t学生甲\t二班\ta@b.test", ("学生甲", False, "2401", "a@b.test", "二班", "", "")),
    ],
)
def test_ids_addresses_and_sections_are_read(text, entry):
    reading = read_roster(text)
    assert ([found for _, found in reading.found], reading.problems) == ([entry], [])


def test_an_id_that_a_spreadsheet_cut_short_is_named():
    [problem] = read_roster("学号,姓名\n2.40101E+11,学生甲").problems
    assert "Format its column as text" in str(problem.error)
