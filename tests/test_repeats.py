"""Every route that changes something, sent twice. It walks the rules in support/access/."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

import pytest

from tests.support.access import Rule
from tests.support.harness import vowel, wav
from tests.support.walk import all_of, send
from webapp.server import background
from webapp.web import transactions

HEADERS = {"Idempotency-Key": "the same form"}

# The copy that loses may find its row already deleted, and is then rolled back.
pytestmark = pytest.mark.filterwarnings("ignore:DELETE statement on table")


def changes():
    """Each as the first person who may send it, and as the last."""
    return [
        pytest.param(rule, actor, id=f"{each.id} {actor}")
        for each in all_of(Rule)
        for rule in each.values
        if not (rule.request.startswith("GET ") or rule.status)
        for actor in dict.fromkeys(rule.allowed.split()[:1] + rule.allowed.split()[-1:])
    ]


@pytest.fixture
def walk(site, monkeypatch):
    """Check that a reload, and a copy sent at once, have no effect and get the first answer."""
    jobs = []  # They are counted and not run, or they would change rows while those are compared.
    monkeypatch.setattr(
        background, "Thread", lambda name, **_: SimpleNamespace(start=lambda: jobs.append(name))
    )

    def effect():
        # Opening a record is logged apart from what is then done to it.
        sizes = {table.name: len(rows) for table, rows in site.read().items()}
        return sizes | {"access_log": None, "jobs": jobs.copy()}

    def answer(client, response):
        with client.session_transaction() as cookie:
            return response.status_code, response.location, response.data, dict(cookie)

    def check(rule, actor):
        with site.browser(actor) as client:
            first = answer(client, send(site, client, rule, HEADERS))
            rows, of_one = site.read(), effect()
            assert first[0] < 400
            assert answer(client, send(site, client, rule, HEADERS))[:3] == first[:3]
            assert (site.read(), effect()) == (rows, of_one)

        # Both are past the search for a receipt before either acts.
        jobs.clear()
        together, check_csrf = Barrier(2, timeout=60), transactions.check_csrf
        monkeypatch.setattr(transactions, "check_csrf", lambda: (check_csrf(), together.wait()))
        with site.browser(actor) as one, site.browser(actor) as two, ThreadPoolExecutor(2) as pool:
            responses = list(pool.map(lambda each: send(site, each, rule, HEADERS), (one, two)))
            first, second = map(answer, (one, two), responses, strict=True)
            assert first[0] < 400
            assert first == second
            assert effect() == of_one
        return jobs

    return check


@pytest.mark.parametrize(("rule", "actor"), changes())
def test_sent_twice_it_has_one_effect_and_one_answer(walk, rule, actor):
    walk(rule, actor)


def test_voices_are_installed_once(site, walk, tmp_path, monkeypatch):
    """The access walk has nothing to install, so its rule for this route only ever fails."""
    (tmp_path / "ma1.wav").write_bytes(wav(vowel(0.3)))
    monkeypatch.setitem(site.app.config, "VOICES_ADDRESS", str(tmp_path))
    assert walk(Rule("POST /voices", "admin"), "admin") == ["Install a voice"]
