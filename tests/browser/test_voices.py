"""Hearing the target in Chromium."""

import base64
import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, speak
from webapp.audio.pcm import from_pcm
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score

pytestmark = [pytest.mark.browser, pytest.mark.learner]

# What the page can see of an iPhone. Safari refuses the microphone in a session for playback.
IPHONE = """() => {
  navigator.audioSession = { type: "auto" };
  delete AbortSignal.timeout;
  const open = navigator.mediaDevices.getUserMedia;
  navigator.mediaDevices.getUserMedia = async () => {
    if (navigator.audioSession.type === "playback") throw new DOMException("", "InvalidStateError");
    window.microphone = await open();
    return microphone;
  };
}"""


def test_a_guest_hears_their_own_voice_corrected_by_keyboard(room, clip):
    room.goto("/?text=ma4")
    expect(room.locator(".headword")).to_be_visible()
    expect(button(room, "Corrected")).to_be_disabled()
    room.keyboard.press("Space")
    speak(room, clip("ma2"))
    expect(room.locator(".headline")).to_have_text("Not yet")
    with room.expect_response("**/api/corrections") as answer:
        room.keyboard.press("c")
    samples = from_pcm(base64.b64decode(answer.value.json()["pcm"]))
    assert score(samples, parse_target("ma4")).syllables[0].heard == 4
    expect(button(room, "Corrected")).not_to_contain_class("playing")
    for played, key in enumerate("yms", 2):
        room.keyboard.press(key)
        room.wait_for_function(f"() => soundsPlayed === {played}")


def test_the_models_sound_is_never_judged(room):
    room.goto("/?text=ma1 ma1 ma1 ma1")
    button(room, "Record").click()  # An open microphone starts quickly enough to catch an echo.
    expect(button(room, "Stop")).to_be_visible()
    room.keyboard.press("Escape")
    button(room, "Slowly").click()
    room.wait_for_function("() => soundsPlayed === 1")
    room.wait_for_timeout(250)  # Into the first syllable.
    room.keyboard.press("Space")
    expect(button(room, "Stop")).to_be_visible()
    expect(button(room, "Model")).to_be_disabled()
    room.keyboard.press("m")
    room.wait_for_timeout(1000)
    button(room, "Stop").click()
    expect(room.locator("main .notice")).to_contain_text(re.compile("silent|quiet|no clear speech"))


def test_a_model_that_did_not_load_says_why_and_plays_at_the_next_press(room):
    room.route("**/api/voices?*", lambda route: route.abort())
    room.goto("/?text=你的名字是什么")
    source = room.locator("[data-part=source]")
    expect(source).to_contain_text("cannot be reached")
    room.unroute_all()
    button(room, "Model").click()
    expect(source).to_have_text("Model: the built-in voice.")
    room.wait_for_function("() => soundsPlayed === 1")


def test_an_iphone_plays_as_media_with_its_microphone_closed(room):
    # Once the room is in place, and before the page's modules run.
    room.add_init_script(f"document.addEventListener('readystatechange', {IPHONE}, {{once: true}})")
    room.goto("/?text=ma1")
    for played in (1, 2):
        button(room, "Record").tap()
        expect(button(room, "Stop")).to_be_visible()
        room.keyboard.press("Escape")
        assert room.evaluate("microphone.active")
        room.keyboard.press("m")
        room.wait_for_function(f"() => soundsPlayed === {played}")
        state = room.evaluate("[navigator.audioSession.type, microphone.active]")
        assert state == ["playback", False]
