"""Steps and checks that the browser tests share. scripts/ uses these too."""

import base64
import re
import secrets
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.harness import wav
from tests.support.visitor import PASSWORD
from webapp.accounts.links import invitation_path
from webapp.app import create_app
from webapp.storage.database import db

ROOM = Path(__file__).with_name("room.js")


def press(page, name):
    named = {"name": name, "exact": True}
    page.get_by_role("button", **named).or_(page.get_by_role("link", **named)).last.click()
    page.wait_for_load_state()


def enter(page, name, button="Create my account"):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, button)


def record(page, word):
    expect(page.locator(".headword")).to_have_text(word)
    page.get_by_role("button", name=re.compile("^(Record|Try again)$")).click()
    expect(page.locator(".headline")).to_be_visible()


def assert_usable(page):
    page.wait_for_load_state()
    found = Axe().run(page)
    assert not found.violations_count, f"{page.url}: {found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def speak(page, samples):
    expect(page.locator("[data-state=listening]")).to_be_visible()
    page.evaluate("speakInRoom", base64.b64encode(wav(samples)).decode())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_new_record(page, server):
    """Become a new clinician, and add a child."""
    with create_app({"DATA": server.data}).app_context():
        invitation = invitation_path("clinician", "Clinician")
        db.session.commit()
        db.engine.dispose()
    page.goto(invitation)
    enter(page, f"Clinician {secrets.token_hex(2)}")
    press(page, "Add a child")
    page.get_by_label("Pseudonym").fill("Child A")
    page.get_by_label("Month of birth").fill("2021-03")
    page.get_by_label("Implant date").fill("2023-06-02")
    page.get_by_label("Side").select_option("Left ear")
    page.get_by_label("A guardian has agreed").check()
    page.get_by_label("Given by").fill("mother")
    press(page, "Save the record")
