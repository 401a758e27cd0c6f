"""A phrase on the practice page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button, speak
from tests.support.voice import spoken
from webapp.mandarin.target import parse_target

pytestmark = [pytest.mark.browser, pytest.mark.learner]

PHRASE = "你的名字是什么"
LONG_PHRASE = "我们今天下午一起去学校的图书馆借几本书吧"
SCREENS = [(320, 568), (568, 320), (844, 390), (1280, 800)]
# Every label and line lies within the chart, and no two labels meet.
IS_WHOLE = """() => {
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const [frame] = boxes(".chart-frame");
  const labels = boxes(".chart .reading");
  const isInside = ({ left, right, top, bottom }) =>
    left >= frame.left && right <= frame.right + 1 && top >= frame.top && bottom <= frame.bottom;
  const follows = (box, at) => !at || box.left >= labels[at - 1].right
    || box.top >= labels[at - 1].bottom;
  return [...labels, ...boxes(".chart .target")].every(isInside) && labels.every(follows)
    && document.documentElement.scrollWidth <= innerWidth;
}"""


def test_a_missed_word_is_heard_drilled_and_built_up_again(room):
    room.goto(f"/?text={PHRASE}")
    expect(room.locator(".prompt .pinyin")).to_have_text("nǐ de míngzi shì shénme")
    button(room, "Record").tap()
    speak(room, spoken(parse_target(PHRASE), [3, 5, 4, 5, 4, 2, 5]))
    word = room.locator(".chart").get_by_role("button", name="míng")
    expect(word).to_contain_text("Heard tone 4")
    expect(room.locator(".studio .label .verdict")).to_have_count(7)

    word.tap()
    expect(room.locator(".word-advice")).to_contain_text("míng:")
    room.wait_for_function("() => soundsPlayed === 2")  # The model's word, then their own.
    assert_usable(room)
    button(room, "Drill it").tap()
    for step in ("名字", "什么", "名字是什么", PHRASE):
        expect(room.locator(".headword")).to_have_text(step)
        expect(room.locator("#build-up")).to_be_visible()
        room.keyboard.press("ArrowRight")
    expect(room.locator("#build-up")).to_be_hidden()
    expect(room.locator(".headword")).to_have_text(PHRASE)


def test_a_long_phrase_wraps_between_words_on_any_screen(page):
    page.goto(f"/?text={LONG_PHRASE}")
    words = page.locator(".chart").get_by_role("button")
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(IS_WHOLE)
        expect(words).to_have_count(len(parse_target(LONG_PHRASE).words))
        expect(page.locator(".chart .target")).to_have_count(20)
        expect(button(page, "Record")).to_be_in_viewport()


def test_a_character_takes_another_reading_and_stays_as_typed(page):
    page.goto("/?text=他還書")
    button(page, "還").click()
    offered = page.get_by_role("group", name="Readings of 還")
    expect(offered.get_by_role("button")).to_contain_text(["huán", "hái"])
    assert_usable(page)
    button(offered, "hái").click()
    expect(page.locator(".prompt .pinyin")).to_have_text("tā hái shū")
    page.reload()
    expect(page.locator(".prompt .pinyin")).to_have_text("tā hái shū")
    expect(page.locator(".headword")).to_have_text("他還書")
