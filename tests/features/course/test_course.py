"""Goals, the check, and the path that Today follows."""

import html
import re

import pytest

from tests.support.visitor import words
from webapp.mandarin.course import goals
from webapp.mandarin.sets import builtin_sets


def take_check(client, goal):
    """Start it, and give its set's id."""
    page = client.post("/course/goal", data={"goal": goal, "check": "1"}, follow_redirects=True)
    return re.search('data-set="(.*?)"', page.text)[1]


def rightly(item):
    return [syllable.expected for syllable in item.target().syllables]


def new_words(client):
    """Where Today's step for new words leads."""
    link = r'href="([^"]*)">(?:Carry on|Say your first word)'
    return html.unescape(re.search(link, client.get("/today").text)[1])


def test_a_newcomer_is_invited_until_they_have_a_goal(client):
    assert "Choose a goal" in words(client.get("/today"))
    assert client.get("/course").location == "/course/goal"
    assert client.post("/course/goal", data={"goal": "fame"}).status_code == 422
    assert client.post("/course/goal", data={"goal": "child"}).location == "/course"
    assert "Choose a goal" not in words(client.get("/today"))
    assert new_words(client) == "/?set=child-first-words&item=0"


def test_the_check_goes_by_the_first_pass_or_miss_at_each_item(client, practise):
    set_id = take_check(client, "beginner")
    tries = [(0, None), (0, 1), (1, 4), (2, 3), (4, 4, 4), (4, 1, 2), (5, 2, None)]
    for item, *heard in tries:
        practise(client, "", *heard, prompt={"set": set_id, "item": item})
    assert 'data-place="6"' in client.get("/course/check").text
    path = words(client.post("/course/check", follow_redirects=True))
    assert "skips what you can already say" in path
    assert "Single tones Skipped" in path
    assert new_words(client) == "/?set=tone-pairs&item=0"
    assert client.get("/course/check").location == "/course"

    take_check(client, "beginner")
    client.post("/course/check")
    assert new_words(client) == "/?set=tone-pairs&item=0"


@pytest.mark.parametrize("goal", ["phrases", "child"])
def test_a_perfect_check_leads_to_the_last_stage(client, practise, goal):
    set_id = take_check(client, goal)
    for at, item in enumerate(goals()[goal].check()):
        practise(client, "", *rightly(item), prompt={"set": set_id, "item": at})
    client.post("/course/check")
    assert new_words(client) == f"/?set={goals()[goal].stages[-1].set_ids[0]}&item=0"


def test_today_follows_the_path_whatever_else_is_practised(client, practise):
    client.post("/course/goal", data={"goal": "phrases"})
    assert client.post("/course/start", data={"set_id": "psc-all"}).status_code == 422
    client.post("/course/start", data={"set_id": "dialogue-meeting"})
    practise(client, "", 1, prompt={"set": "four-tones", "item": 0})
    assert new_words(client) == "/dialogues/dialogue-meeting"
    for at in (1, 3, 5):
        heard = rightly(builtin_sets()["dialogue-meeting"].items[at])
        practise(client, "", *heard, prompt={"set": "dialogue-meeting", "item": at})
    assert new_words(client) == "/?set=everyday-family&item=0"
    assert "Said rightly: 3 of 3. Next: Family" in words(client.get("/done/dialogue-meeting"))


def test_a_path_has_an_end(client, practise):
    last = builtin_sets()[goals()["child"].path[-1]]
    client.post("/course/goal", data={"goal": "child"})
    client.post("/course/start", data={"set_id": last.id})
    for at, item in enumerate(last.items):
        practise(client, "", *rightly(item), prompt={"set": last.id, "item": at})
    assert "the end of this path" in words(client.get("/course"))
    assert "Your path is finished" in words(client.get("/today"))


def test_a_guests_goal_follows_them_to_an_account_that_has_none(app, client):
    client.register("Mei")
    guest = app.test_client()
    guest.post("/course/goal", data={"goal": "child"})
    guest.sign_in("Mei", bring="on")
    assert new_words(client) == "/?set=child-first-words&item=0"
