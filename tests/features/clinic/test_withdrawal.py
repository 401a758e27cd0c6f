"""A withdrawal of consent holds against work under way, and against an older backup."""

import pytest
from sqlalchemy import select, text, update

from tests.support.clinic import said
from tests.support.harness import wav
from webapp.features.clinic import tokens
from webapp.features.clinic.tables import Child, VisitToken
from webapp.features.clinic.withdrawals import carry_over
from webapp.features.games import assigning
from webapp.features.games.tables import HomeLink
from webapp.storage.base import new_id
from webapp.storage.database import db
from webapp.storage.engines import file_url, transaction
from webapp.storage.migrate import migrate
from webapp.storage.restoring import restore_site


@pytest.fixture
def withdraw_after(monkeypatch):
    """A colleague saves a withdrawal just as this function returns."""

    def patch(module, name):
        step = getattr(module, name)

        def interrupted(*args, **options):
            result = step(*args, **options)
            with db.engine.begin() as connection:
                connection.execute(update(Child).values(consent_on=None))
            return result

        monkeypatch.setattr(module, name, interrupted)

    return patch


@pytest.mark.parametrize("source", ["microphone", "file"])
def test_a_recording_that_was_being_scored_is_not_kept(
    clinician, child, rows, withdraw_after, source
):
    visit = clinician.start(child)
    withdraw_after(tokens, "new_token")
    if source == "file":
        refused = clinician.import_file(child, new_id(), wav(said("ma1")), "ma1")
    else:
        refused = clinician.record(visit, said("ma1"))
    assert "consent" in refused.json["error"]
    assert rows(VisitToken) == []


def test_a_home_link_that_was_being_made_is_not_kept(clinician, child, rows, withdraw_after):
    withdraw_after(assigning, "own_child")
    assert "consent" in clinician.post(f"/games/children/{child}/link").text
    assert rows(HomeLink) == []


def released_site(url, consent_on):
    """One child with a home link, in the first release's tables."""
    child = (
        "INSERT INTO children (id, pseudonym, born_on, reference, device_notes, consent_on,"
        " consent_by, created_at) VALUES ('child', 'A', '2021-03-01', false, '', :day, '', :made)"
    )
    link = (
        "INSERT INTO home_links (id, child_id, token_digest, created_at)"
        " VALUES ('link', 'child', '0', :made)"
    )
    migrate(url, "0001")
    with transaction(url) as connection:
        for statement in (child, link):
            connection.execute(text(statement), {"day": consent_on, "made": "2025-06-02 09:00:00"})


def test_no_backup_revives_a_link_whose_consent_was_withdrawn_before_the_upgrade(tmp_path):
    backup, site = tmp_path / "backup.sqlite3", file_url(tmp_path / "site.sqlite3")
    released_site(file_url(backup), "2025-06-02")
    released_site(site, None)
    migrate(site)
    restore_site(backup, site, tmp_path, carry_over)
    with transaction(site) as connection:
        assert connection.scalars(select(Child.id)).all() == ["child"]
        assert connection.scalars(select(HomeLink.id)).all() == []
