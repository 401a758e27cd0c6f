"""Fixtures for the site: in process, under gunicorn, and in Chromium."""

import csv

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browsing import ROOM
from tests.support.harness import (
    DESKTOP,
    PHONE,
    find_chromium,
    in_a_room,
    launch_chromium,
    running_server,
    vowel,
    wav,
)
from tests.support.history import result_of
from tests.support.visitor import Visitor
from tests.support.walk import TABLES, Site
from webapp.app import create_app
from webapp.audio.decoding import decode
from webapp.drills import attempt
from webapp.storage.database import db

expect.set_options(timeout=20_000)


@pytest.fixture
def app(site_database):
    """The site, on a database of its own."""
    site = create_app({"TESTING": True})
    site.test_client_class = Visitor
    yield site
    with site.app_context():
        db.engine.dispose()


@pytest.fixture(scope="module")
def site(module_database, tmp_path_factory):
    """A furnished site, for walking every route."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in module_database.items():
            patch.setenv(name, value)
        # Installing voices then fails at once, and fetches nothing.
        app = create_app({"TESTING": True, "VOICES_ADDRESS": str(tmp_path_factory.mktemp("none"))})
    site = Site(app, [table.furnish for table in TABLES.values() if hasattr(table, "furnish")])
    yield site
    site.engine.dispose()


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def practise(monkeypatch):
    """Have a client say a word in which these tones are heard, whatever the models would hear."""

    def say(client, text, *heard, **fields):
        with monkeypatch.context() as patch:
            patch.setattr(attempt, "score", lambda _, target, **__: result_of(target, heard))
            return client.say(vowel(0.2), text, **fields)

    return say


@pytest.fixture(scope="session")
def server():
    """`tonetrace serve`, shared by the tests; its address is `server.url`."""
    with running_server() as process:
        yield process


@pytest.fixture(scope="session")
def clip(corpus):
    """Look up the samples of a native speaker's word, from the corpus's train split."""
    with (corpus / "manifest.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == "train"]

    def find(pinyin, speaker="yue-tan"):
        row = next(row for row in rows if (row["pinyin"], row["speaker"]) == (pinyin, speaker))
        return decode(corpus / row["path"])

    return find


@pytest.fixture(scope="session")
def playwright():
    if not find_chromium():
        pytest.skip("no Chromium on PATH or in TONETRACE_CHROMIUM")
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def microphone_file(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "microphone.wav"


@pytest.fixture
def say(microphone_file):
    """Set what the microphone will hear when a page next opens it."""
    return lambda speech, **room: microphone_file.write_bytes(wav(in_a_room(speech, **room)))


@pytest.fixture(scope="session")
def browser(playwright, microphone_file):
    with launch_chromium(playwright, microphone_file) as chromium:
        yield chromium


@pytest.fixture
def new_page(browser, server):
    """Open a page as a new visitor. A script error or a policy violation fails the test."""
    contexts, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        defaults = {**DESKTOP, "base_url": server.url, "permissions": ["microphone"]}
        contexts.append(browser.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note_violation)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def room(new_page):
    """A phone whose microphone hears `speak`, and its own loudspeaker."""
    page = new_page(**PHONE)
    page.add_init_script(path=ROOM)
    return page
