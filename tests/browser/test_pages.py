"""The settings, and the look of every learner's page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button, speak
from tests.support.harness import DESKTOP, PHONE

pytestmark = [pytest.mark.browser, pytest.mark.learner]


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
    expect(room.locator(".syllables")).to_contain_text("二声")
    assert_usable(room)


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
        assert_usable(page)
