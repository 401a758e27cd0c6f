"""Nothing is deleted with age unless a site asks."""

from datetime import timedelta

import pytest
from sqlalchemy import update

from tests.support.harness import running_server
from tests.support.remote import WORD
from tests.support.services import eventually
from webapp.accounts.tables import Person
from webapp.drills.retention import Retention
from webapp.drills.tables import Attempt
from webapp.storage.base import now
from webapp.storage.database import db


@pytest.fixture
def aged(app):
    """A guest and a learner who last practised 1,000 days ago, and a learner who did today."""
    guest, learner = app.test_client(), app.test_client().sign_up("Learner 01")
    guest.say(WORD)
    learner.say(WORD)
    with app.app_context():
        db.session.execute(update(Person).values(active_at=now() - timedelta(days=1000)))
        db.session.execute(update(Attempt).values(created_at=now() - timedelta(days=1000)))
        db.session.commit()
    app.test_client().say(WORD)
    recent = app.test_client().sign_up("Learner 02")
    recent.say(WORD)
    return guest, learner, recent


def holdings(clients):
    """Each one's number of attempts and of recordings."""
    exports = [client.exported() for client in clients]
    return [(len(data["attempts.json"]), len(data["recordings.json"])) for data in exports]


@pytest.mark.parametrize(
    ("retention", "left"),
    [
        (Retention(), [(1, 0), (1, 1), (1, 1)]),
        (Retention(recording_days=1001, guest_days=1001), [(1, 0), (1, 1), (1, 1)]),
        (Retention(recording_days=999), [(1, 0), (1, 0), (1, 1)]),
        (Retention(guest_days=999), [(0, 0), (1, 1), (1, 1)]),
    ],
)
def test_only_what_was_asked_for_goes(app, aged, retention, left):
    with app.app_context():
        retention.sweep()
    assert holdings(aged) == left
    assert aged[1].get("/progress").status_code == 200


def test_a_server_follows_its_settings(engine, aged, tmp_path):
    settings = engine | {"TONETRACE_RECORDING_DAYS": "30", "TONETRACE_GUEST_DAYS": "400"}
    with running_server(data=tmp_path / "data", settings=settings):
        eventually(lambda: holdings(aged) == [(0, 0), (1, 0), (1, 1)])
