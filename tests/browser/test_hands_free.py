"""Hands-free practice in Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, speak
from tests.support.harness import silence, whispered

pytestmark = [pytest.mark.browser, pytest.mark.learner]


def test_hands_free_retries_a_miss_moves_on_and_keeps_the_screen_awake(room, clip):
    room.goto("/?set=four-tones&item=3")
    switch = room.get_by_role("switch", name="Hands-free")
    switch.tap()
    speak(room, clip("ma2"))
    assert room.evaluate("[soundsPlayed, wakeLocks]") == [1, 1]
    expect(room.locator(".headline")).to_have_text("Not yet")
    speak(room, clip("ma4"))
    assert room.evaluate("soundsPlayed") == 3  # Corrected, then the model again.
    expect(room.locator(".headline")).to_have_text("Well said")
    expect(room.locator(".headword")).to_have_text("八")
    expect(button(room, "Stop")).to_be_visible()
    room.keyboard.press("Escape")
    expect(switch).not_to_be_checked()
    expect(button(room, "Record")).to_be_visible()
    assert room.evaluate("wakeLocks") == 0


def test_hands_free_gives_up_when_nobody_speaks(room):
    room.goto("/")
    expect(room.locator(".headword")).to_be_visible()
    room.keyboard.press("h")
    for _ in range(3):
        button(room, "Stop").click()
        expect(room.locator("main .notice")).to_be_visible()
    expect(room.get_by_text("Hands-free stopped")).to_be_visible()
    expect(room.get_by_role("switch")).not_to_be_checked()


def test_a_whisper_ends_by_itself_and_a_pause_does_not(room, clip):
    room.goto("/?text=ma3 ma4")
    button(room, "Record").click()
    speak(room, whispered(clip("ma1 ma5")))
    expect(room.locator("main .notice")).to_contain_text("whispered", timeout=10_000)
    button(room, "Try again").click()
    speak(room, np.concatenate([clip("ma3"), silence(0.6), clip("ma4")]))
    expect(room.locator(".syllables li")).to_have_count(2)
