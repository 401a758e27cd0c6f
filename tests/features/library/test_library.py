"""The library's pages."""

import pytest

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


def test_a_bad_syllable_stays_text(client):
    assert "<i>" not in client.get("/library", query_string={"syllable": '"><i>'}).text
