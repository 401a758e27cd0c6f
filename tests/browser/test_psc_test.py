"""The PSC mock test in Chromium."""

import csv

import pytest
from playwright.sync_api import expect

from tests.support.browsing import button, check_page, speak
from webapp.audio.decoding import decode

pytestmark = [pytest.mark.browser, pytest.mark.learner]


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
            expect(button(room, "Next word")).to_be_enabled()
            room.keyboard.press("Space")
    expect(room.locator(".verdict")).to_have_count(0)
    check_page(room)

    button(room, "End the test").click()
    button(room.get_by_role("dialog"), "End the test").click()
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
