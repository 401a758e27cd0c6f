"""A test client that behaves as the site's own pages do."""

import json
import re
import secrets
from io import BytesIO

from flask.testing import FlaskClient

from tests.harness import new_attempt, wav
from webapp.accounts.tables import Device, Person, digest
from webapp.storage.database import db

PASSWORD = "four tones and a neutral"


class Visitor(FlaskClient):
    """Sends the CSRF token with every change, unless given `csrf=False`."""

    def open(self, *args, csrf=True, **options):
        if csrf and options.get("method", "GET") != "GET":
            token = re.search('name="csrf-token" content="(.*?)"', self.get("/guide").text)[1]
            options["headers"] = {"X-CSRF-Token": token, **options.get("headers", {})}
        return super().open(*args, **options)

    def say(self, samples, text="ma2", **fields):
        """The response to a recording from the microphone."""
        form = {
            "attempt": json.dumps(new_attempt(text, **fields)),
            "audio": (BytesIO(wav(samples)), "audio"),
            "live": "1",
        }
        return self.post("/api/attempts", data=form)

    def sign_up(self, name, role="learner"):
        token = secrets.token_urlsafe()
        with self.application.app_context():
            person = Person(role=role, name=name, username=name.casefold())
            db.session.add(Device(token_digest=digest(token), person=person))
            db.session.commit()
        with self.session_transaction() as session:
            session["token"] = token
        return self
