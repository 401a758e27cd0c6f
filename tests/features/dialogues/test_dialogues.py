"""The dialogue page, as the server draws it."""

import re

import pytest

from tests.support.school import School
from tests.support.visitor import words
from webapp.drills.sources import finding_set
from webapp.mandarin.drill import MAX_DIALOGUE_LINES, DrillSet, Item


def script(*speakers):
    items = [Item("你好", "你好", "ni3 hao3", "hello", speaker=name) for name in speakers]
    return DrillSet("script", "A script", "Yours", items)


@pytest.mark.parametrize(
    ("speakers", "named"),
    [
        (["小王", "", "Li", "小王", "Anna"], ["小王", "Li", "Anna"]),
        (["A", "A", ""], []),
        ([*"AB" * MAX_DIALOGUE_LINES], []),
    ],
)
def test_a_dialogue_needs_two_speakers_and_must_fit_a_page(speakers, named):
    assert script(*speakers).speakers == named


def test_any_set_with_speakers_plays_and_their_names_stay_text(client):
    def part(query):
        page = client.get(f"/dialogues/script?{query}").text
        assert "<i>" not in page
        return re.search("selected>You are (.*?)<", page)[1]

    with finding_set.connected_to(lambda _: script("<i>", "小王", "Li")):
        assert [part(""), part("part=Li"), part("part=nobody&line=99")] == ["小王", "Li", "小王"]


def test_a_set_without_speakers_goes_to_the_practice_page(client):
    assert client.get("/dialogues/four-tones").location == "/?set=four-tones&item=0"
    assert "Take a part" not in words(client.get("/library/sets/four-tones"))
    assert '"/dialogues/dialogue-cup"' in client.get("/library/sets/dialogue-cup").text


def test_an_assigned_dialogue_plays_unless_it_is_a_test(app, practise):
    school = School(app, practise)
    student = school.join("Mei")
    homework = school.assign(set="dialogue-photo")
    school.answer(student, homework, 3, "ccccw")
    page = student.get(f"/dialogues/assignment-{homework}")
    assert """data-ticks='{"3": "wrong"}'""" in page.text
    assert "For your teacher, say every part" in words(page)

    test = school.assign(set="dialogue-photo", mode="test", tries=1)
    assert "This is a test" in student.get(f"/dialogues/assignment-{test}").text
