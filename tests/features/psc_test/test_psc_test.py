"""The mock test's rules, as the server keeps them."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from tests.support.harness import in_a_room, silence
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


def read(client, test, at, samples):
    return client.say(in_a_room(samples), prompt=test["prompts"][at]["ref"]).json


def end(client, test):
    return client.post(f"/api/mock-tests/{test['id']}/end")


def test_a_real_form_has_100_syllables_and_150_seconds(client):
    test = client.post("/api/mock-tests").json
    assert sum(len(prompt["target"]["syllables"]) for prompt in test["prompts"]) == 100
    assert test["seconds"] == 150


def test_feedback_waits_for_the_end_and_the_first_scored_try_counts(client, test, clip):
    right, wrong = clip("fei1 ji1"), clip("tian1 qi4")
    assert read(client, test, 0, silence(1))["status"] == "unscorable"
    assert set(read(client, test, 0, right)) <= {"id", "offset_s", "status", "profile"}
    read(client, test, 1, wrong)
    read(client, test, 1, right)
    read(client, test, 2, silence(1))
    assert "Not finished" in client.get("/mock-test").text

    report = end(client, test).json
    assert report["mark"] == {
        **{"correct": 3, "faulty": 0, "wrong": 1, "unread": 94, "unjudged": 2},
        **{"points": 1.0, "least_points": 0.6},
    }
    assert report["outcomes"][1]["advice"]
    assert report["outcomes"][3] is None
    assert read(client, test, 3, right)["status"] == "scored"
    assert end(client, test).json == report
    assert "0.6 to 1.0 of 20" in client.get("/mock-test").text


def test_a_word_read_after_time_is_up_does_not_count(app, client, test, clip):
    with app.app_context():
        db.session.scalars(select(DrillSession)).one().started_at -= timedelta(seconds=160)
        db.session.commit()
    read(client, test, 0, clip("fei1 ji1"))
    assert end(client, test).json["mark"]["unread"] == 100


def test_an_account_keeps_the_recordings_and_nobody_else_reaches_them(app, client, clip):
    test = client.sign_up("Candidate").post("/api/mock-tests").json
    read(client, test, 0, clip("fei1 ji1"))
    address = f"/api/mock-tests/{test['id']}/0"
    assert client.get(address).json["pcm"]
    stranger = app.test_client()
    assert stranger.get(address).status_code == 404
    assert end(stranger, test).status_code == 404
