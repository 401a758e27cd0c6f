"""A test client that behaves as the site's own pages do."""

import html
import json
import re
import secrets
from io import BytesIO
from zipfile import ZipFile

from flask.testing import FlaskClient

from tests.support.harness import new_attempt, wav
from webapp.accounts.tables import Device, Person, digest
from webapp.storage.database import db

PASSWORD = "four tones and a neutral"


def words(response):
    """A page's text."""
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub("<.*?>", " ", response.text, flags=re.S)).split())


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

    def register(self, name, path="/sign-up", password=PASSWORD):
        return self.post(path, data={"username": name, "password": password})

    def sign_in(self, name, password=PASSWORD, path="/sign-in", **fields):
        return self.post(path, data={"username": name, "password": password, **fields})

    def exported(self):
        """The files of the visitor's export, with JSON parsed."""
        with ZipFile(BytesIO(self.get("/account/export").data)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        return {n: json.loads(data) if n.endswith(".json") else data for n, data in files.items()}

    def me(self):
        """The visitor's row in `people`, or None."""
        return next(iter(self.exported()["people.json"]), None)

    def sign_up(self, name, role="learner"):
        """Be signed in to a new account that has this role and no password."""
        token = secrets.token_urlsafe()
        with self.application.app_context():
            person = Person(role=role, name=name, username=name.casefold())
            db.session.add(Device(token_digest=digest(token), person=person))
            db.session.commit()
        with self.session_transaction() as session:
            session["token"] = token
        return self
