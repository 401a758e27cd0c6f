"""A furnished site on which any actor can try anything, and which is then put back as it was."""

import pkgutil
import re
import secrets
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from flask import session
from flask_wtf.csrf import generate_csrf
from sqlalchemy import event

from tests.support import access
from tests.support.access import ROLES
from tests.support.visitor import PASSWORD
from webapp.accounts.credentials import hash_password
from webapp.accounts.tables import Device, Person, digest
from webapp.storage.base import Base
from webapp.storage.database import db

TABLES = {
    module.name: import_module(f"{access.__name__}.{module.name}")
    for module in pkgutil.iter_modules(access.__path__)
}


def all_of(kind):
    return [
        pytest.param(rule, id=f"{name} {rule}")
        for name, table in TABLES.items()
        for rule in table.RULES
        if isinstance(rule, kind)
    ]


def send(site, client, rule, headers=None):
    method, address = site.filled(rule.request).split(" ", 1)
    data = rule.data and {
        name: (BytesIO(value), "file") if isinstance(value, bytes) else value
        for name, value in site.filled(rule.data).items()
    }
    body = {"data": data} if rule.json is None else {"json": site.filled(rule.json)}
    return client.open(address, method=method, headers=headers, buffered=True, **body)


class Site:
    def __init__(self, app, furnishers):
        self.app, self.people, self.values, self.secrets = app, {}, {}, {}
        self._sessions, self.csrf_tokens, self._latest = {}, {}, None
        password_hash = hash_password(PASSWORD, "")
        for actor in ROLES:
            with app.test_request_context():
                self._arrive(actor, password_hash)
        for furnish in furnishers:
            with app.test_request_context():
                self.people = {a: db.session.merge(person) for a, person in self.people.items()}
                self.values |= furnish(self) or {}
                db.session.commit()
                self.engine = db.engine
        self._queries = {
            t: t.select().order_by(*t.primary_key) for t in Base.metadata.sorted_tables
        }
        self._rows = self.read()
        event.listen(self.engine, "commit", lambda _: setattr(self, "_latest", None))

    def secret(self, text, known_to):
        """Text that must reach these actors alone."""
        self.secrets[text] = known_to.split()

    def leaks(self, actor, body):
        """The secrets in a response that are not this actor's to know."""
        if is_zipfile(BytesIO(body)):
            with ZipFile(BytesIO(body)) as archive:
                return [s for n in archive.namelist() for s in self.leaks(actor, archive.read(n))]
        return [s for s, known in self.secrets.items() if actor not in known and s.encode() in body]

    def filled(self, value):
        """The value with each `{name}` in it replaced."""
        match value:
            case str():
                return re.sub(r"\{(\w+)\}", lambda name: str(self.values[name[1]]), value)
            case dict():
                return {self.filled(key): self.filled(each) for key, each in value.items()}
            case list() | tuple():
                return [self.filled(each) for each in value]
        return value

    @contextmanager
    def browser(self, actor):
        """A client that is the actor's. Whatever it changes is undone afterwards."""
        client = self.app.test_client()
        client.environ_base["HTTP_X_CSRF_TOKEN"] = self.csrf_tokens[actor]
        with client.session_transaction() as cookie:
            cookie.update(self._sessions[actor])
        try:
            yield client
        finally:
            if self.has_changed():
                self._restore()

    def has_changed(self):
        return self.read() != self._rows

    def _arrive(self, actor, password_hash):
        session["token"] = secrets.token_urlsafe()
        self.csrf_tokens[actor], self._sessions[actor] = generate_csrf(), dict(session)
        if role := ROLES[actor]:
            person = self.people[actor] = Person(role=role)
            if role != "guest":
                person.name, person.username, person.password_hash = actor, actor, password_hash
            db.session.add(Device(token_digest=digest(session["token"]), person=person))
            db.session.commit()

    def read(self):
        """Every table's rows. They are read again only after a commit."""
        if not self._latest:
            with self.engine.connect() as connection:
                self._latest = {t: connection.execute(q).all() for t, q in self._queries.items()}
        return self._latest

    def _restore(self):
        """Refill the tables that differ, and those that refer to them."""
        now, refilled = self.read(), {}
        for table, rows in self._rows.items():
            if now[table] != rows or any(k.column.table in refilled for k in table.foreign_keys):
                refilled[table] = [row._asdict() for row in rows]
        with self.engine.begin() as connection:
            for table in filter(now.get, reversed(refilled)):
                connection.execute(table.delete())
            for table in filter(refilled.get, refilled):
                connection.execute(table.insert(), refilled[table])
        self._latest = self._rows
