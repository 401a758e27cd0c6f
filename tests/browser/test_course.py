"""A newcomer's check and path, and a dialogue, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, button, press, speak
from tests.support.voice import spoken
from webapp.mandarin.course import goals
from webapp.mandarin.sets import builtin_sets

pytestmark = [pytest.mark.browser, pytest.mark.learner]


def test_a_newcomer_takes_the_check_and_today_follows_their_path(room):
    room.goto("/today")
    press(room, "Choose a goal")
    room.get_by_label("I am new to tones").check()
    assert_usable(room)
    press(room, "Take the two-minute check")
    expect(room.locator("#count")).to_have_text("1 of 13")
    button(room, "Record").click()
    speak(room, spoken(goals()["beginner"].check()[0].target()))
    expect(room.locator("#count")).to_have_text("2 of 13")
    expect(room.locator("[data-state=listening]")).to_be_visible()
    button(room, "Skip this one").click()
    expect(room.locator("#count")).to_have_text("3 of 13")
    assert_usable(room)

    press(room, "Stop here and see my path")
    expect(room.locator("[aria-current=step] h2")).to_have_text("Tone pairs")
    assert_usable(room)
    room.goto("/today")
    press(room, "Carry on")
    expect(room.locator(".headword")).to_have_text("今天")


def test_the_voice_takes_one_part_and_the_learner_the_other(room):
    lines = builtin_sets()["dialogue-photo"].items
    room.goto("/dialogues/dialogue-photo?part=A&line=3")
    expect(room.locator(".headword")).to_have_text(lines[4].hanzi)
    button(room, "Carry on").click()
    expect(room.locator("#cue")).to_contain_text(lines[3].hanzi)
    speak(room, spoken(lines[4].target()))
    expect(room.locator("#cue")).to_contain_text(lines[5].hanzi)
    expect(room.locator("#tally")).to_have_text("Your lines said rightly: 1 of 3.")
    assert_usable(room)

    button(room, "Swap parts").click()
    expect(room.locator(".headword")).to_have_text(lines[1].hanzi)
    expect(room.locator("[data-state=listening]")).to_be_visible()
    button(room, "Pause").click()
    expect(room.locator("[data-state=idle]")).to_be_visible()
    room.reload()
    expect(room.locator(".headword")).to_have_text(lines[1].hanzi)
    expect(room.locator("#lines li").nth(4)).to_contain_text("Correct")
    assert_usable(room)
