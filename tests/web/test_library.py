"""The library, the listening rounds and the visitor's choice of writing."""

from collections import Counter

import pytest

from webapp.library.lessons import LESSONS
from webapp.mandarin.sets import builtin_sets


def test_every_set_is_listed_and_opens(client):
    index = client.get("/library").text
    for set_id, drill_set in builtin_sets().items():
        assert f'"/library/sets/{set_id}"' in index
        page = client.get(f"/library/sets/{set_id}").text
        assert page.count("word-card card") == min(len(drill_set.items), 60)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_draws_and_explains_every_example(client, name):
    page = client.get(f"/library/lessons/{name}").text
    assert page.count('class="melody"') == 2 * len(LESSONS[name].points)
    assert 'lang="en"></p>' not in page


@pytest.mark.parametrize("path", ["lessons/x", "sets/psc-all?page=11", "sets/psc-all?page=0"])
def test_a_page_that_is_not_there_says_so(client, path):
    assert client.get(f"/library/{path}").status_code == 404


def test_a_bad_syllable_stays_text(client):
    assert "<i>" not in client.get("/library", query_string={"syllable": '"><i>'}).text


def test_typed_characters_show_the_meaning_of_each_reading(client):
    def meanings(text):
        prompts = client.get("/api/readings", query_string={"text": text}).json["prompts"]
        return {prompt["target"]["pinyin"]: prompt["meaning"] for prompt in prompts}

    assert meanings("東西") == {"dong1 xi5": "thing", "dong1 xi1": "east and west"}
    assert meanings("dong1 xi5") == {"dong1 xi5": ""}


def test_listening_rounds_are_balanced_and_truthful(client):
    def tones(question):
        return [syllable["tone"] for syllable in question["prompt"]["target"]["syllables"]]

    which = client.get("/api/listening/tones").json["questions"]
    assert Counter(question["answer"] for question in which) == dict.fromkeys(range(4), 3)
    assert all(tones(question) == [question["answer"] + 1] for question in which)
    neutral = client.get("/api/listening/neutral").json["questions"]
    assert sum(question["answer"] for question in neutral) == 6
    assert all((tones(question)[1] != 5) == question["answer"] for question in neutral)


@pytest.mark.parametrize(
    ("text", "traditional"),
    [("头发", "頭髮"), ("发 fa1", "發"), ("我的头发，好吗", "我的頭髮，好嗎")],
)
def test_traditional_characters_follow_the_reading(client, text, traditional):
    client.post("/settings", data={"characters": "traditional", "phonetic": "nonsense"})
    target = client.get("/api/readings", query_string={"text": text}).json["prompts"][0]["target"]
    assert (target["characters"], target["phonetic"]) == (traditional, target["marked"])
