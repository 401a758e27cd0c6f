import pytest
from sqlalchemy import select

from tests.support.clinic import Clinician
from tests.support.harness import wav
from webapp.features.clinic.tables import VisitToken
from webapp.storage.base import new_id
from webapp.storage.database import db


@pytest.fixture
def account(app):
    app.test_client_class = Clinician
    return lambda name, role="clinician": app.test_client().sign_up(name, role)


@pytest.fixture
def clinician(account):
    return account("Clinician A")


@pytest.fixture
def child(clinician):
    return clinician.add_child()


@pytest.fixture
def rows(app):
    def read(table, *columns, **where):
        with app.app_context():
            query = select(*columns or [table]).select_from(table).filter_by(**where)
            return db.session.scalars(query).all()

    return read


@pytest.fixture
def imported(clinician, child, rows):
    def add(samples, pinyin, **fields):
        visit = new_id()
        assert "reason" in clinician.import_file(child, visit, wav(samples), pinyin, **fields).json
        return rows(VisitToken, visit_id=visit)[0].id

    return add
