"""Judgements stored before raters had names become ratings, with none lost."""

from datetime import date, datetime

import pytest
from sqlalchemy import MetaData, select

from webapp.features.clinic.tables import Rating
from webapp.storage.engines import file_url, transaction
from webapp.storage.migrate import migrate

BLANKS = {date: date(2025, 6, 2), datetime: datetime(2025, 6, 2), object: [0]}


@pytest.mark.parametrize(("reviewers", "rater"), [("b", "b"), ("ab", ""), ("", "")])
def test_a_judgement_goes_to_the_only_clinician_who_could_have_made_it(tmp_path, reviewers, rater):
    url, released = file_url(tmp_path / "site.sqlite3"), MetaData()
    migrate(url, "0001")
    with transaction(url) as connection:
        released.reflect(connection)

        def add(name, /, **values):
            table = released.tables[name]
            kinds = {c.name: c.type.python_type for c in table.c if not c.nullable}
            blank = {column: BLANKS.get(kind) or kind() for column, kind in kinds.items()}
            connection.execute(table.insert(), blank | values)

        add("children", id="child")
        add("visits", id="visit", child_id="child")
        for id_ in "ab":
            add("people", id=id_, name=id_.upper())
            add("child_clinicians", child_id="child", clinician_id=id_)
        for id_ in reviewers:
            add("access_log", id=id_, child_id="child", actor_id=id_, action="review")
        add("tokens", id="judged", visit_id="visit", clinician_heard="40", revealed=True)
        add("tokens", id="seen", visit_id="visit", revealed=True)
        add("tokens", id="waiting", visit_id="visit")

    migrate(url)
    with transaction(url) as connection:
        ratings = connection.execute(select(Rating)).all()
    judgements = [(r.token_id, r.rater_id, r.rater_name, r.heard) for r in ratings if r.heard]
    assert judgements == [("judged", rater, rater.upper(), "40")]
    assert all(rating.blind and rating.revealed for rating in ratings)
    shown = {(r.token_id, r.rater_id) for r in ratings if r.rater_id}
    assert shown == {(token, id_) for token in ("judged", "seen") for id_ in "ab"}
