"""The PSC mock test in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button, speak
from tests.support.voice import spoken
from webapp.mandarin.target import parse_target

pytestmark = [pytest.mark.browser, pytest.mark.learner]


def test_a_mock_test_runs_by_itself_into_overtime_and_is_reviewed_at_the_end(room):
    def with_no_time(route):
        route.fulfill(json=route.fetch().json() | {"seconds": 0})

    room.route("**/api/mock-tests", with_no_time)
    room.goto("/mock-test")
    expect(room.locator("#rules")).to_contain_text("tones only")
    with room.expect_response("**/api/mock-tests") as answer:
        button(room, "Start the test").click()
    expect(button(room, "Next word")).to_be_enabled()
    room.keyboard.press("Space")
    expect(room.locator("#count")).to_have_text("2 of 48")

    expect(room.get_by_role("timer")).to_contain_text("+")
    word = answer.value.json()["prompts"][1]["target"]
    expect(room.locator("#word")).to_have_text(word["hanzi"])
    said = spoken(parse_target(word["pinyin"], hanzi=word["hanzi"]))
    speak(room, said)
    moved_on, asked_again = room.get_by_text("3 of 48"), room.get_by_text("Say it again")
    expect(moved_on.or_(asked_again)).to_be_visible()  # The word is drawn by chance.
    expect(room.locator(".verdict")).to_have_count(0)
    assert_usable(room)

    button(room, "End the test").click()
    button(room.get_by_role("dialog"), "End the test").click()
    expect(room.locator("[data-count=unread]")).to_have_text(str(100 - len(word["syllables"])))
    points = room.locator("#points").inner_text()
    room.locator("#form-words button").nth(1).click()
    expect(button(room, "Yourself")).to_be_enabled()
    assert_usable(room)
    room.reload()
    expect(room.locator("#points")).to_have_text(points)
