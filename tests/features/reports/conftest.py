import pytest

from tests.support.assessments import add_child
from webapp.accounts.credentials import find_account
from webapp.storage.database import db


@pytest.fixture
def clinician(client):
    return client.sign_up("Clinician", "clinician")


@pytest.fixture
def colleague(app):
    return app.test_client().sign_up("Colleague", "clinician")


@pytest.fixture
def add(app, clinician):
    def add(*visits, names=("Clinician",), **fields):
        with app.app_context():
            return add_child(map(find_account, names), *visits, **fields)

    return add


@pytest.fixture
def rows(app):
    def rows(query):
        with app.app_context():
            return db.session.scalars(query).all()

    return rows
