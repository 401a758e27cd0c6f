"""The library's pages."""

import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.lists import create
from tests.support.visitor import words
from webapp.features.library.lessons import LESSONS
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


def found(client, query):
    """The ids of the sets that a search finds, and the characters of its items."""
    page = client.get("/library/search", query_string={"q": query})
    assert page.status_code == 200
    items = re.findall(r'class="hanzi"[^>]*>(.*?)<', page.text)
    return re.findall(r'href="/library/sets/(.*?)"', page.text), list(map(html.unescape, items))


def test_an_item_is_found_however_it_is_written(client):
    for query in ("妈妈", "媽媽", "mama", "MĀma", "ma1 ma5", "ㄇㄚ ˙ㄇㄚ"):
        assert found(client, query)[1][0] == "妈妈", query
    assert "你的名字是什么" in found(client, "ni de mingzi")[1]
    assert "你的名字是什么" in found(client, "your name")[1]
    assert found(client, "ma3")[1][0] == "马"
    assert "妈" not in found(client, "ma3")[1]


def test_a_set_is_found_by_its_title_situation_or_level(client):
    assert found(client, "Restaurant")[0] == ["everyday-restaurant"]
    assert set(found(client, "food hsk3")[0]) == {"everyday-drinks", "dialogue-cafe"}
    assert "hsk3-1" not in found(client, "HSK 3")[0]


def test_only_its_owner_finds_a_list(app, client):
    _, list_id = create(client.sign_up("Mei"), "長頸鹿\tcháng jǐng lù\tleggy beast", title="Safari")
    assert found(client, "safari")[0] == [f"list-{list_id}"]
    assert found(client, "长颈鹿")[1] == found(client, "leggy")[1] == ["長頸鹿"]
    assert found(app.test_client(), "safari") == found(app.test_client(), "leggy") == ([], [])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("([*\\<\0 ,ǎ3妈ㄇ_", max_size=6))
def test_any_search_gets_a_page(client, query):
    assert "<i>" not in client.get("/library/search", query_string={"q": query + "<i>"}).text
    found(client, query)


def test_a_set_shows_progress_and_carries_on_from_the_learners_place(client, practise):
    for item, heard in ((0, 1), (1, 4)):
        practise(client, "", heard, prompt={"set": "four-tones", "item": item})
    assert "The four tones 1/20 Said rightly: 1 of 20." in words(client.get("/library"))
    page = client.get("/library/sets/four-tones").text
    assert re.search(r'href="/\?set=four-tones&amp;item=2">.*Carry on', page)


def test_a_bad_syllable_stays_text(client):
    assert "<i>" not in client.get("/library", query_string={"syllable": '"><i>'}).text
