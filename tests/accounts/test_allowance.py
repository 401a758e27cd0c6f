"""Nobody can fill the database."""

import pytest
from limits import parse

from tests.support.harness import silence
from webapp.accounts import allowance


def statuses(clients):
    return [client.say(silence(0.1)).status_code for client in clients]


def test_one_persons_flood_stops_only_them(app, client, monkeypatch):
    monkeypatch.setattr(allowance, "SAVES_FOR_PERSON", parse("2 per hour"))
    assert statuses([client, client, client, app.test_client()]) == [200, 200, 429, 200]
    assert client.post("/api/mock-tests").status_code == 429
    assert len(client.exported()["attempts.json"]) == 2


@pytest.mark.parametrize("limit", ["GUESTS_FOR_ADDRESS", "SAVES_FOR_ADDRESS"])
def test_dropping_the_cookie_is_no_way_round(app, monkeypatch, limit):
    monkeypatch.setattr(allowance, limit, parse("2 per hour"))
    clients = [app.test_client() for _ in range(4)]
    clients[-1].environ_base["HTTP_X_FORWARDED_FOR"] = "192.0.2.1"
    assert statuses(clients) == [200, 200, 429, 200]
