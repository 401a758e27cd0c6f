"""What a site has asked to have deleted with age. By default that is nothing."""

import time
from dataclasses import dataclass
from datetime import timedelta

from flask import current_app
from sqlalchemy import delete, select

from webapp.accounts import ownership
from webapp.accounts.tables import Person
from webapp.drills.tables import Attempt, Recording
from webapp.storage.base import now
from webapp.storage.database import db, purge_deleted
from webapp.storage.safety import tidy_copies
from webapp.web import receipts
from webapp.web.transactions import commit

SWEEP_EVERY_S = 3600
BATCH_ROWS = 100
PAUSE_S = 0.05  # Between transactions, so that attempts get their turn to be stored.


@dataclass(frozen=True)
class Retention:
    """How long to keep a recording, and a guest who has stopped practising. None is for ever."""

    recording_days: int | None = None
    guest_days: int | None = None

    def sweep(self) -> None:
        """Delete what is older, and safety copies and receipts that have expired."""
        tidy_copies(db.engine, current_app.config["DATA"])
        receipts.sweep()
        commit()
        if self.recording_days:
            _delete_recordings(timedelta(days=self.recording_days))
        if self.guest_days:
            _delete_guests(timedelta(days=self.guest_days))


def _delete_recordings(age: timedelta) -> None:
    """Their attempts stay, with their verdicts and contours."""
    old = select(Recording.attempt_id).join(Attempt).where(Attempt.created_at < now() - age)
    ids = db.session.scalars(old).all()
    for start in range(0, len(ids), BATCH_ROWS):
        batch = ids[start : start + BATCH_ROWS]
        db.session.execute(delete(Recording).where(Recording.attempt_id.in_(batch)))
        commit()
        time.sleep(PAUSE_S)
    if ids:
        purge_deleted()


def _delete_guests(idle: timedelta) -> None:
    gone = select(Person).where(Person.role == "guest", Person.active_at < now() - idle)
    while guest := db.session.scalar(gone.limit(1)):
        ownership.erase(guest)
        commit()
        time.sleep(PAUSE_S)
