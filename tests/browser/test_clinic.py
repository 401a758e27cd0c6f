"""A clinician's journeys in Chromium: an assessment through to its report, and an import."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.browsing import ROOM, assert_usable, open_new_record, press, speak
from tests.support.clinic import after_a_prompt, said
from tests.support.harness import PHONE, wav
from webapp.mandarin.pictures import picture_words

pytestmark = [pytest.mark.browser, pytest.mark.clinic]


def word_on_show(page):
    return picture_words()[page.locator(".stimulus img").get_attribute("alt")].pinyin


def take_turn(page, samples, status="Recorded."):
    press(page, "Child’s turn")
    speak(page, samples)
    expect(page.locator(".stage .status")).to_contain_text(status)


def test_an_assessment_through_to_its_report(new_page, server):
    page = new_page(**PHONE)
    page.add_init_script(path=ROOM)
    open_new_record(page, server)
    press(page, "Edit")
    assert_usable(page)
    page.go_back()
    press(page, "New assessment")
    assert_usable(page)
    press(page, "Start")
    expect(page.get_by_text("You set the pace")).to_be_visible()
    press(page, "Start")

    take_turn(page, said(word_on_show(page)))
    assert_usable(page)
    press(page, "Next")
    second = word_on_show(page)
    take_turn(page, after_a_prompt(second, second), "adult’s")
    press(page, "Redo")
    page.get_by_label("Imitated").check()
    take_turn(page, said(second))
    expect(page.locator(".verdict")).to_have_count(0)
    press(page, "Next")
    third = word_on_show(page)
    press(page, "Pause")
    expect(page.locator(".stage")).to_be_hidden()
    page.reload()
    assert_usable(page)
    press(page, "Resume at 3 of 36")
    assert word_on_show(page) == third
    for number in range(3, 37):
        expect(page.get_by_text(f"{number} / 36", exact=True)).to_be_visible()
        press(page, "Skip")
    expect(page.get_by_text("Recorded: 2. Skipped: 34.")).to_be_visible()
    press(page, "Try the skipped words")
    press(page, "Child’s turn")
    speak(page, said(third))
    page.wait_for_timeout(1500)  # The word has been said, and the page waits for a second voice.
    press(page, "Stop and go on")
    expect(page.get_by_text("4 / 36", exact=True)).to_be_visible()
    press(page, "Back")
    with page.expect_response("**/elicitation"):
        page.get_by_label("Imitated").check()

    press(page, "Pause")
    page.get_by_role("link", name="Child A").click()
    page.get_by_role("button", name="Start Listening test").click()
    assert_usable(page)
    press(page, "Start")
    for number in (1, 2):
        expect(page.get_by_text(f"{number} / 36", exact=True)).to_be_visible()
        spoken = page.locator(".status .hanzi").inner_text()
        expect(page.get_by_role("button", name=spoken)).to_be_disabled()
        press(page, "I have said it")
        page.get_by_role("button", name=spoken).click()
    expect(page.get_by_text("3 / 36", exact=True)).to_be_visible()
    assert_usable(page)
    page.get_by_role("link", name="Child A").click()
    expect(page.locator(".steps")).to_contain_text("Scored: 3. Unscorable: 0. Skipped: 33.")
    expect(page.locator(".steps")).to_contain_text("Right: 2 of 2.")
    expect(page.locator("td", has_text="Imitated")).to_have_count(2)
    assert_usable(page)

    press(page, "Judge by ear")
    assert_usable(page)
    for left in (3, 2, 1):
        expect(page.get_by_text(f"Left: {left}.")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("4")
        page.keyboard.press("Enter")
    expect(page.locator(".listing .verdict")).to_have_count(3)
    press(page, "Report")
    for heading in ("Accuracy for each tone", "Clinician and machine", "Hearing it and saying it"):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()


def test_an_import_survives_an_outage_and_its_tokens_can_be_corrected(page, server):
    page.add_init_script(path=ROOM)
    open_new_record(page, server)
    press(page, "Import recordings")
    contents = {f"S1_ma{tone}.wav": wav(said(f"ma{tone}")) for tone in (1, 2, 3)}
    contents |= {"S1_ba4.wav": wav(after_a_prompt("ba2", "ba4")), "S1_da1.wav": b"?", "x.wav": b"?"}
    files = [{"name": n, "mimeType": "audio/wav", "buffer": data} for n, data in contents.items()]
    page.get_by_label("Recordings", exact=True).set_input_files(files)
    status = page.get_by_role("status")
    expect(status).to_have_text("Ready to import: 5. Left out: 1.")
    listed = "文件,汉字\nx.wav,八\ngone.wav,马".encode("gb18030")
    chooser = page.get_by_label("List, if")
    chooser.set_input_files({"name": "list.csv", "mimeType": "text/csv", "buffer": listed})
    expect(status).to_contain_text("Left out: 5.Listed, but not among the files: gone.wav")
    chooser.set_input_files([])
    expect(status).to_have_text("Ready to import: 5. Left out: 1.")
    sent = count()
    page.route("**/files/*", lambda route: route.abort() if next(sent) == 1 else route.continue_())
    press(page, "Import and score")
    expect(status).to_contain_text("cannot be reached")
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "4")
    press(page, "Send the rest")
    expect(status).to_have_text("Scored: 3. Unscorable: 1. Left out: 2.")
    assert_usable(page)

    press(page, "Review the visit")
    page.get_by_role("row").filter(has_text="Unscorable").get_by_role("link").click()
    assert_usable(page)
    page.get_by_role("button", name="Keep only this 2").click()
    expect(page.get_by_text("In use")).to_be_visible()
    expect(page.locator(".verdict")).to_have_count(0)
    page.get_by_label("4", exact=True).check()
    press(page, "Save and see the machine’s answer")
    expect(page.locator(".particulars")).to_contain_text("4 · Correct")
    expect(page.locator(".particulars")).to_contain_text("Unscorable")

    picture = page.locator(".spectrogram image")
    picture.scroll_into_view_if_needed()
    page.wait_for_load_state()
    box, dots = picture.bounding_box(), page.locator(".pitch")
    first, last = (dots.nth(at).bounding_box()["x"] for at in (5, 15))
    page.mouse.move(first, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(last, box["y"] + 50)
    page.mouse.up()
    press(page, "Play the selection")
    page.wait_for_function("() => soundsPlayed > 0")
    press(page, "Pitch was halved: × 2")
    expect(page.get_by_text("Rings show")).to_be_visible()
    assert 9 <= page.locator(".tracked").count() <= 12
    assert_usable(page)
    press(page, "Exclude from the report")
    expect(page.get_by_text("Excluded")).to_be_visible()

    page.get_by_role("link", name="Child A").click()
    page.get_by_role("link", name="Child A").click()
    assert_usable(page)
    press(page, "Access log")
    expect(page.get_by_role("table")).to_contain_text("Reviewed recordings")
    assert_usable(page)
    page.go_back()
    page.get_by_text("Delete this record").click()
    page.get_by_label("Type the pseudonym").fill("Child A")
    press(page, "Delete for good")
    expect(page.get_by_text("all its recordings are deleted")).to_be_visible()
    assert_usable(page)
