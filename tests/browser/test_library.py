"""The library in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, speak

pytestmark = [pytest.mark.browser, pytest.mark.learner]


def test_a_lesson_leads_into_practice(room, clip):
    room.goto("/")
    room.get_by_role("link", name="Library").click()
    room.get_by_role("link", name="The neutral tone").click()
    room.wait_for_load_state()  # The buttons are drawn before their script has run.
    button(room, "Hear 妈妈").click()
    expect(room.get_by_role("status")).to_have_text("Model: the built-in voice.")
    room.get_by_role("link", name="Practise this").click()
    expect(room.locator(".headword")).to_have_text("妈妈")
    button(room, "Record").click()
    speak(room, clip("ma1 ma5"))
    expect(room.locator(".headline")).to_have_text("Well said")


def test_any_syllable_gives_four_tones_to_practise(page):
    page.goto("/library")
    page.get_by_label("Four tones on any syllable").fill("xong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a Mandarin syllable")
    page.get_by_label("Four tones on any syllable").fill("Tang")
    page.keyboard.press("Enter")
    expect(page.locator(".word-card .pinyin")).to_have_text(["tāng", "táng", "tǎng", "tàng"])
    page.get_by_role("link", name="tǎng").click()
    expect(page.locator("#position")).to_have_text("3 of 4")
    expect(page.get_by_label("Choose a set")).to_have_value("four-tones-tang")
