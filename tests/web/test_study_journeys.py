"""A learner's journeys in Chromium: library, models, hands-free, listening, mock test, settings."""

import base64
import csv
import re
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.harness import DESKTOP, PHONE, silence, wav, whispered
from webapp.audio.decoding import decode
from webapp.audio.pcm import from_pcm
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score

pytestmark = [pytest.mark.browser, pytest.mark.learner]

DEVICE_VOICES = """(voices) => {
  window.readAloud = [];
  window.SpeechSynthesisUtterance = function (text) { this.text = text; };
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.speak = ({ text, voice, rate, onend }) => {
    readAloud.push({ text, voice: voice.name, rate });
    setTimeout(onend);
  };
}"""


@pytest.fixture
def room(new_page):
    """A phone whose microphone hears `speak`, and its own loudspeaker."""
    page = new_page(**PHONE)
    page.add_init_script(path=Path(__file__).with_name("room.js"))
    return page


def speak(page, samples):
    expect(page.locator("[data-state=listening]")).to_be_visible()
    page.evaluate("speakInRoom", base64.b64encode(wav(samples)).decode())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def check_page(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_lesson_leads_into_practice(room, clip):
    room.goto("/")
    room.get_by_role("link", name="Library").click()
    room.get_by_role("link", name="The neutral tone").click()
    room.wait_for_load_state()  # The buttons are drawn before their script has run.
    button(room, "Hear 妈妈").click()
    expect(room.get_by_role("status")).to_have_text("Model: the melody, hummed.")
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
    expect(room.locator(".notice")).to_contain_text(re.compile("silent|too quiet"))


def test_only_a_local_mandarin_voice_is_used_and_only_for_a_sure_reading(new_page):
    remote = {"name": "cloud", "lang": "zh-CN", "localService": False}
    cantonese = {"name": "hk", "lang": "zh-HK", "localService": True}
    local = {"name": "here", "lang": "zh_TW", "localService": True}

    def visit(text, *voices):
        page = new_page()
        page.goto(f"/?text={text}")
        expect(page.locator("[data-part=source]")).to_contain_text("hummed")
        page.evaluate(DEVICE_VOICES, list(voices))
        button(page, "Slowly").click()
        expect(button(page, "Slowly")).not_to_contain_class("playing")
        return page

    assert visit("妈妈", remote, cantonese).evaluate("readAloud") == []
    assert visit("东西 dong1 xi1", local).evaluate("readAloud") == []
    page = visit("妈妈", remote, cantonese, local)
    [spoken] = page.evaluate("readAloud")
    assert (spoken["text"], spoken["voice"]) == ("妈妈", "here")
    assert spoken["rate"] < 0.6
    expect(page.locator("[data-part=source]")).to_contain_text("synthetic")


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
        expect(room.locator(".notice")).to_be_visible()
    expect(room.get_by_text("Hands-free stopped")).to_be_visible()
    expect(room.get_by_role("switch")).not_to_be_checked()


def test_a_whisper_ends_by_itself_and_a_pause_does_not(room, clip):
    room.goto("/?text=ma3 ma4")
    button(room, "Record").click()
    speak(room, whispered(clip("ma1 ma5")))
    expect(room.locator(".notice")).to_contain_text("whispered", timeout=10_000)
    button(room, "Try again").click()
    speak(room, np.concatenate([clip("ma3"), silence(0.6), clip("ma4")]))
    expect(room.locator(".syllables li")).to_have_count(2)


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
            check_page(room)
        room.keyboard.press("Enter")
    expect(room.locator("#summary h2")).to_have_text(f"{right} of 12 right")
    check_page(room)
    room.goto("/progress")
    expect(room.locator(".bars b")).to_have_text(["100%"] + ["0%"] * (12 // right - 1))
    check_page(room)


@pytest.fixture(scope="module")
def recordings(corpus):
    """One native speaker's file for each word."""
    with (corpus / "manifest.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["speaker"] == "yue-tan"]
    return {row["hanzi"]: corpus / row["path"] for row in rows}


def test_a_mock_test_runs_by_itself_and_is_reviewed_at_the_end(room, recordings):
    room.goto("/mock-test")
    expect(room.locator("#rules")).to_contain_text("tones only")
    with room.expect_response("**/api/mock-tests") as answer:
        button(room, "Start the test").click()
    read = []
    for at, prompt in enumerate(answer.value.json()["prompts"]):
        expect(room.locator("#count")).to_have_text(f"{at + 1} of 48")
        if len(read) == 4:
            break
        word = prompt["target"]["hanzi"]
        expect(room.locator("#word")).to_have_text(word)
        if word in recordings and len(word) == 2:
            speak(room, decode(recordings[word]))
            read.append(at)
        else:
            room.keyboard.press("Space")
    expect(room.locator(".verdict")).to_have_count(0)
    check_page(room)

    button(room, "End the test").click()
    expect(room.locator("[data-count=unread]")).to_have_text("92")
    expect(room.locator("#form-words .verdict")).to_have_count(4)
    points = room.locator("#points").inner_text()
    assert 0.8 <= float(points.split()[0]) <= 1.6
    room.locator("#form-words button").nth(read[1]).click()
    expect(room.locator(".syllables li")).to_have_count(2)
    expect(button(room, "Yourself")).to_be_enabled()
    check_page(room)
    room.reload()
    expect(room.locator("#points")).to_have_text(points)


def test_the_mock_test_ends_when_time_is_up(room):
    room.clock.install()
    room.goto("/mock-test")
    button(room, "Start the test").click()
    expect(room.get_by_role("timer")).to_contain_text("2:")
    room.clock.fast_forward(151_000)
    expect(room.locator("#points")).to_have_text("0.0 of 20")


def test_settings_change_language_script_reading_and_colours(room, clip):
    room.goto("/settings")
    for name in ("简体中文", "Traditional", "Zhuyin", "Dark"):
        room.get_by_role("radio", name=name).check()
    button(room, "Save settings").click()
    expect(room.get_by_role("heading", name="设置")).to_be_visible()
    room.goto("/?set=four-tones&item=3")
    expect(room.locator(".headword")).to_have_text("罵")
    expect(room.locator(".prompt .pinyin")).to_have_text("ㄇㄚˋ")
    expect(room.locator("body")).to_have_css("background-color", "rgb(17, 23, 24)")
    button(room, "录音").click()
    speak(room, clip("ma2"))
    expect(room.locator(".advice")).to_contain_text("声音升上去了")
    expect(room.locator(".syllables")).to_contain_text("听到的是二声，应读四声")
    check_page(room)


@pytest.mark.parametrize(
    "options",
    [PHONE | {"locale": "zh-CN", "color_scheme": "dark"}, DESKTOP],
    ids=["phone-chinese-dark", "desktop-english-light"],
)
def test_every_page_fits_and_passes_axe(new_page, options):
    page = new_page(**options)
    library = ["/library", "/library/lessons/neutral-tone", "/library/sets/psc-all?page=2"]
    for path in [*library, "/listening", "/mock-test", "/settings", "/guide"]:
        page.goto(path)
        check_page(page)
