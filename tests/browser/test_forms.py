"""Second taps, slow scripts and a lost connection, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button, open_new_record, press

pytestmark = pytest.mark.browser


def test_controls_wait_for_their_script(page):
    held = []
    page.route("**/js/listening/page.js", lambda route: held.append(route))
    with page.expect_request("**/js/listening/page.js"):
        page.goto("/listening", wait_until="commit")
    start = page.get_by_role("button", name="Which tone?")
    expect(start).to_be_disabled()
    held[0].continue_()
    expect(start).to_be_enabled()


def test_a_second_tap_skips_no_second_word(page, server):
    open_new_record(page, server)
    press(page, "New assessment")
    press(page, "Start")
    press(page, "Start")
    skip = button(page, "Skip")
    expect(skip).to_be_enabled()
    # Both taps are made in the page, so that a busy machine cannot part them.
    skips = page.evaluate("""async () => {
        const skip = document.querySelector("[data-part=skip]");
        const count = document.querySelector("[data-part=count]");
        const moved = new Promise((r) => new MutationObserver(r).observe(count, {childList: true}));
        const send = fetch;
        let sent = 0;
        window.fetch = (...request) => (sent++, send(...request));
        skip.click();
        await moved;
        await new Promise((resolve) => setTimeout(resolve));
        skip.click();
        return sent;
    }""")
    assert skips == 1


def test_a_tap_covers_its_spot_for_a_moment(page):
    page.goto("/listening")
    under = page.evaluate("""() => {
        const start = document.querySelector("[data-start]");
        const { x, y } = start.getBoundingClientRect();
        const at = { clientX: x + 20, clientY: y + 20, detail: 1, bubbles: true };
        start.dispatchEvent(new MouseEvent("click", at));
        return document.elementFromPoint(x + 25, y + 25).className;
    }""")
    assert under == "tap-shield"
    expect(page.locator(".tap-shield")).to_have_count(0)


def test_a_game_is_removed_only_when_that_is_confirmed(room, server):
    open_new_record(room, server)
    room.goto(room.url.replace("/clinic/", "/games/"))
    press(room, "Give this game")
    remove = room.locator("main").get_by_role("button", name="Remove")
    remove.click()
    expect(room.get_by_role("dialog")).to_contain_text("“Automatic level” is taken off")
    assert_usable(room)
    press(room, "Cancel")
    remove.click()
    room.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(room.get_by_text("None yet")).to_be_visible()


def test_an_answer_given_offline_is_sent_later_even_from_another_page(room):
    room.goto("/listening")
    room.get_by_role("button", name="Which tone?").click()
    expect(room.locator("#position")).to_have_text("1 of 12")
    room.route("**/api/listening/*", lambda route: route.abort())
    room.keyboard.press("1")
    expect(room.locator("#error")).to_contain_text("Your answers are kept")
    room.goto("/guide")
    room.unroute("**/api/listening/*")
    with room.expect_response("**/api/listening/*"):
        room.goto("/today")
    room.goto("/progress")
    expect(room.locator(".bars b").filter(has_text="%")).to_have_count(1)
