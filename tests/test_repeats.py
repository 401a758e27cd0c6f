"""Every route that changes something, sent twice. It walks the rules in support/access/."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.access import Rule
from tests.support.walk import all_of, send
from webapp.web import transactions

HEADERS = {"Idempotency-Key": "the same form"}


def changes():
    """Each as the first person who may send it, and as the last."""
    return [
        pytest.param(rule, actor, id=f"{each.id} {actor}")
        for each in all_of(Rule)
        for rule in each.values
        if not (rule.request.startswith("GET ") or rule.status)
        for actor in dict.fromkeys(rule.allowed.split()[:1] + rule.allowed.split()[-1:])
    ]


def answer(client, response):
    with client.session_transaction() as cookie:
        return response.status_code, response.location, response.data, dict(cookie)


@pytest.mark.parametrize(("rule", "actor"), changes())
def test_a_reload_changes_nothing_and_gives_the_first_answer(site, rule, actor):
    with site.browser(actor) as client:
        first = send(site, client, rule, HEADERS)
        rows = site.read()
        again = send(site, client, rule, HEADERS)
        assert again.status_code == first.status_code < 400
        assert (again.location, again.data) == (first.location, first.data)
        assert site.read() == rows


# The copy that loses may find its row already deleted, and is then rolled back.
@pytest.mark.filterwarnings("ignore:DELETE statement on table")
@pytest.mark.parametrize(("rule", "actor"), changes())
def test_two_at_once_have_one_effect_and_one_answer(site, rule, actor, monkeypatch):
    def sizes():
        # Opening a record is logged apart from what is then done to it.
        rows = site.read()
        return {table.name: len(rows[table]) for table in rows if table.name != "access_log"}

    with site.browser(actor) as client:
        send(site, client, rule, HEADERS)
        after_one = sizes()

    # Both are past the search for a receipt before either acts.
    together, check = Barrier(2, timeout=60), transactions.check_csrf
    monkeypatch.setattr(transactions, "check_csrf", lambda: (check(), together.wait()))
    with site.browser(actor) as one, site.browser(actor) as other, ThreadPoolExecutor(2) as pool:
        responses = list(pool.map(lambda each: send(site, each, rule, HEADERS), (one, other)))
        first, second = map(answer, (one, other), responses, strict=False)
        assert first[0] < 400
        assert first == second
        assert sizes() == after_one
