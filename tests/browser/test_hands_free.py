"""Hands-free practice in Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, speak
from tests.support.harness import silence, whispered
from tests.support.history import result_of
from webapp.mandarin.target import parse_target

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
    expect(room.locator(".chart .verdict")).to_have_count(2)


def test_an_unsure_verdict_is_asked_for_once_more_and_its_hint_stands_apart(room):
    target = parse_target("mǎ")
    unsure = result_of(target, [3]).to_json() | {
        "advice": "Not sure about mǎ: say it once more.",
        "hint": "A hint.",
        "offset_s": 0,
        "profile": None,
    }
    unsure["syllables"][0]["verdict"] = "unsure"
    room.route_web_socket("**/socket.io/**", lambda route: route.close())
    room.route("**/api/attempts", lambda route: route.fulfill(json=unsure))
    room.goto("/?set=four-tones&item=2")
    room.get_by_role("switch", name="Hands-free").tap()
    button(room, "Stop").click()
    expect(room.locator(".result p")).to_have_text(
        ["Once more", unsure["advice"], "Besides the tones · A hint."]
    )
    expect(room.locator(".chart .verdict")).to_have_text("Not sure")
    expect(button(room, "Stop")).to_be_visible()
    assert room.evaluate("soundsPlayed") == 1  # Nothing was corrected.
    expect(room.locator(".headword")).to_have_text("马")
    button(room, "Stop").click()
    expect(room.locator(".headword")).to_have_text("骂")
