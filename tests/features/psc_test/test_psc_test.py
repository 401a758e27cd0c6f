"""The mock test's rules, as the server keeps them."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from tests.support.harness import in_a_room, silence, vowel
from webapp.drills.tables import DrillSession
from webapp.mandarin import psc
from webapp.mandarin.drill import Item
from webapp.storage.database import db


@pytest.fixture
def test(client, monkeypatch):
    """A test under way, whose every word is 飞机."""
    form = [Item("飞机", "飛機", "fei1 ji1", "")] * 50
    monkeypatch.setattr(psc, "mock_form", lambda seed: form)
    return client.post("/api/mock-tests").json


@pytest.fixture
def read(client, test, practise):
    """Read a word, and have these tones heard."""
    return lambda at, *heard: practise(client, "", *heard, prompt=test["prompts"][at]["ref"]).json


def play(client, test, at, samples, **room):
    return client.say(in_a_room(samples, **room), prompt=test["prompts"][at]["ref"]).json


def end(client, test):
    return client.post(f"/api/mock-tests/{test['id']}/end")


def test_a_real_form_has_100_syllables_and_150_seconds(client):
    test = client.post("/api/mock-tests").json
    assert sum(len(prompt["target"]["syllables"]) for prompt in test["prompts"]) == 100
    assert test["seconds"] == 150


def test_feedback_waits_for_the_end_and_the_first_scored_try_counts(client, test, read):
    assert play(client, test, 0, silence(1))["status"] == "unscorable"
    assert set(read(0, 1, 1)) == {"id", "offset_s", "status", "profile"}
    read(1, 1, 4)
    read(1, 1, 1)
    assert play(client, test, 2, (50 * vowel(0.6)).clip(-1, 1))["problem"] == "clipped"
    play(client, test, 2, silence(1))
    assert "Not finished" in client.get("/mock-test").text

    report = end(client, test).json
    assert report["mark"] == {
        **{"correct": 3, "faulty": 0, "wrong": 1, "unread": 94, "unjudged": 2},
        **{"overtime_s": 0, "overtime_cost": 0, "points": 1.0, "least_points": 0.6},
    }
    assert report["outcomes"][1]["syllables"][1]["verdict"] == "wrong"
    assert report["outcomes"][3] is None
    assert read(3, 1, 1)["status"] == "scored"
    assert end(client, test).json == report
    assert "0.6 to 1.0 of 20" in client.get("/mock-test").text


def test_a_word_left_in_silence_is_unread_in_any_room(client, test):
    for at, noise_db in enumerate((-90, -60, -35)):
        play(client, test, at, silence(1), noise_db=noise_db)
    mark = end(client, test).json["mark"]
    assert (mark["unread"], mark["unjudged"], mark["points"]) == (100, 0, 0)


def test_an_unsure_word_costs_nothing_and_has_one_more_try(client, test, read):
    assert read(0, 1, None)["once_more"]
    assert "once_more" not in read(0, 1, 1)
    for heard in (None, None, 1):
        read(1, 1, heard)
    assert "once_more" not in read(2, 4, None)
    read(2, 1, 1)
    mark = end(client, test).json["mark"]
    assert [mark[name] for name in ("correct", "wrong", "unjudged")] == [3, 1, 2]
    assert (mark["points"], mark["least_points"]) == (1.0, 0.6)


@pytest.mark.parametrize(("taken_s", "points"), [(153, 2), (155, 1.5), (214, 1.5), (215, 1)])
def test_overtime_costs_points_and_the_words_still_count(app, client, test, read, taken_s, points):
    for at in range(5):
        read(at, 1, 1)
    with app.app_context():
        stored = db.session.scalars(select(DrillSession)).one()
        stored.started_at = stored.attempts[-1].created_at - timedelta(seconds=taken_s)
        db.session.commit()
    mark = end(client, test).json["mark"]
    assert (mark["correct"], mark["points"], mark["least_points"]) == (10, points, points)


def test_an_account_keeps_the_recordings_and_nobody_else_reaches_them(app, client, practise):
    test = client.sign_up("Candidate").post("/api/mock-tests").json
    first = test["prompts"][0]
    practise(client, "", *[1] * len(first["target"]["syllables"]), prompt=first["ref"])
    address = f"/api/mock-tests/{test['id']}/0"
    assert client.get(address).json["pcm"]
    stranger = app.test_client()
    assert stranger.get(address).status_code == 404
    assert end(stranger, test).status_code == 404
