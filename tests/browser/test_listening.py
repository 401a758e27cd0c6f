"""Listening rounds in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable

pytestmark = [pytest.mark.browser, pytest.mark.learner]


@pytest.mark.parametrize(("drill", "right"), [("Which tone?", 3), ("Neutral or full?", 6)])
def test_a_listening_round_needs_no_native_voice(room, drill, right):
    room.goto("/listening")
    with room.expect_response("**/api/listening/*") as answer:
        room.get_by_role("button", name=drill).click()
    for at, question in enumerate(answer.value.json()["questions"]):
        expect(room.locator("#position")).to_have_text(f"{at + 1} of 12")
        expect(room.locator("#answer")).to_be_hidden()
        room.wait_for_function(f"() => soundsPlayed > {at}")
        with room.expect_response("**/api/listening/*"):
            room.keyboard.press("1")
        expect(room.locator("#verdict")).to_contain_text(
            "Wrong" if question["answer"] else "Correct"
        )
        expect(room.locator(".headword")).to_be_visible()
        if at == 0:
            assert_usable(room)
        room.keyboard.press("Enter")
    expect(room.locator("#summary h2")).to_have_text(f"{right} of 12 right")
    assert_usable(room)
    room.goto("/progress")
    expect(room.locator(".bars b")).to_have_text(["100%"] + ["0%"] * (12 // right - 1))
    assert_usable(room)
