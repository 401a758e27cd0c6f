"""A server whose clock is wrong for a while."""

import time
from datetime import date, timedelta

import pytest

from webapp.accounts import tables
from webapp.storage.base import now


@pytest.mark.parametrize("step_s", [-10, 500 * 24 * 3600])
def test_a_step_signs_nobody_out(app, practise, monkeypatch, step_s):
    guest, learner = app.test_client(), app.test_client().sign_up("Learner")
    practise(guest, "ma1", 1)
    stepped = time.time() + step_s
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: int(stepped))
    assert len(guest.exported()["attempts.json"]) == 1
    assert learner.me()["name"] == "Learner"


def test_a_card_dated_a_year_ahead_is_due_now_and_then_recovers(client, practise, monkeypatch):
    practise(client, "ma1", 1)
    with monkeypatch.context() as patch:
        patch.setattr(tables, "now", lambda: now() + timedelta(days=365))
        practise(client, "ma1", 1)
    assert "Words due: 1" in client.get("/today").text
    practise(client, "ma1", 1)
    [card] = client.exported()["cards.json"]
    assert 0 < (date.fromisoformat(card["due_on"]) - now().date()).days < 14
