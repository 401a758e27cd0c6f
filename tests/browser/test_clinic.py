"""Journeys in Chromium: a short visit, two raters, the family's page and an import."""

import re
import secrets
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.assessments import rated, token, visit
from tests.support.browsing import ROOM, assert_usable, enter, open_new_record, press, speak
from tests.support.clinic import after_a_prompt, said
from tests.support.harness import INSECURE_HOST, silence, wav
from webapp.accounts.links import invitation_path
from webapp.app import create_app
from webapp.features.reports.forms import MAX_COMMENT_LENGTH
from webapp.mandarin.pictures import picture_words
from webapp.storage.database import db

pytestmark = [pytest.mark.browser, pytest.mark.clinic]


def word_on_show(page):
    return picture_words()[page.locator(".stimulus img").get_attribute("alt")].pinyin


def expect_step(page, number, total=16):
    expect(page.locator(".count")).to_have_text(f"{number} / {total}")


def take_turn(page, button="Child’s turn"):
    press(page, button)
    speak(page, said(word_on_show(page)))


def record_the_short_form(page):
    """Three words are said: the first judged while it is recorded, the third imitated."""
    press(page, "New assessment")
    press(page, "Start")
    expect(page.get_by_text("You set the pace")).to_be_visible()
    page.get_by_label("Show these keys").check()
    assert_usable(page)
    press(page, "Start")
    expect(page.get_by_role("navigation", name="Site")).to_be_hidden()
    assert not re.search("[一-鿿āáǎà]", page.locator("main").inner_text())
    assert_usable(page)

    take_turn(page)
    page.keyboard.press("0")
    expect_step(page, 2)
    expect(page.get_by_role("status")).to_have_text("Noted.")
    press(page, "Child’s turn")
    speak(page, silence(0.1))
    press(page, "Stop and go on")
    expect(page.get_by_role("status")).to_contain_text(
        re.compile("silent|too quiet|no clear speech")
    )
    second = word_on_show(page)
    take_turn(page)
    expect_step(page, 3)
    press(page, "Redo")
    expect_step(page, 2)
    press(page, "Pause")
    page.reload()
    press(page, "Resume at 2 of 16")
    assert word_on_show(page) == second
    take_turn(page)
    expect_step(page, 3)
    take_turn(page, "Say it for the child")
    for number in range(4, 17):
        expect_step(page, number)
        press(page, "Skip")
    expect(page.get_by_text("Well done!")).to_be_visible()
    assert_usable(page)
    press(page, "Done")
    expect(page.get_by_text("Recorded: 3. Skipped: 13.")).to_be_visible()


def judge(page, keys):
    for done, key in enumerate(keys):
        expect(page.get_by_text(f"Left: {len(keys) - done}.")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press(key)
        page.keyboard.press("Enter")
    expect(page.get_by_text("You have judged every token")).to_be_visible()
    page.wait_for_load_state()


def test_the_short_form_and_listening_in_noise(room, server):
    page = room
    open_new_record(page, server)
    record_the_short_form(page)

    press(page, "Review the visit")
    page.get_by_role("button", name="Start Listening in noise").click()
    press(page, "Start")
    expect(page.locator("[data-part=left]")).to_be_disabled()
    press(page, "Play the word")
    expect(page.locator("[data-part=left]")).to_be_enabled()
    assert_usable(page)
    page.locator("[data-part=left]").click()
    expect_step(page, 2, 36)
    press(page, "Pause")
    page.get_by_role("link", name="Child A").click()
    expect(page.locator("td", has_text="Imitated")).to_have_count(1)
    expect(page.locator(".steps")).to_contain_text("Tokens left: 2.")  # One was judged live.


def test_two_blind_raters_and_the_familys_page(page, new_page, server):
    open_new_record(page, server)
    record = page.url
    with create_app({"DATA": server.data}).app_context():
        made = visit([rated(token(2), "Rater A", 0, blind=False), token(2, 3)])
        made.child_id = record.split("/")[-1]
        db.session.add(made)
        invitation = invitation_path("admin", "Colleague")
        db.session.commit()
        db.engine.dispose()
    page.goto(f"/clinic/visits/{made.id}/judge")
    assert_usable(page)
    judge(page, "41")
    page.keyboard.press("u")
    judge(page, "4")
    press(page, "Show the answers")
    expect(page.locator(".listing .verdict")).to_have_count(2)
    assert_usable(page)

    # Someone who installed the site, at an address that a family's phone could reach.
    colleague = new_page(base_url=server.url.replace("127.0.0.1", INSECURE_HOST))
    colleague.goto(invitation)
    enter(colleague, name := f"Colleague {secrets.token_hex(2)}")
    page.goto(record)
    page.get_by_label("A colleague’s username").fill(name)
    press(page, "Give access")
    colleague.goto(f"/clinic/visits/{made.id}")
    expect(colleague.locator(".verdict, .judgement")).to_have_count(0)
    press(colleague, "Judge by ear")
    judge(colleague, "44")
    press(colleague, "Show the answers")
    press(colleague, "Report")
    expect(colleague.locator(".findings").first).to_contain_text("Correct tones, by ear")
    pairs = colleague.locator(".pairs tbody tr")
    expect(pairs.filter(has_text=f"and {name}")).to_contain_text("2/2")
    expect(pairs.filter(has_text=f"{name} and Rater A (not blind)")).to_contain_text("0/1")

    press(colleague, "Page for the family")
    press(colleague, "Add a home link for the games")
    colleague.get_by_label("Your comment").fill("好" * MAX_COMMENT_LENGTH)
    press(colleague, "Put it on the page")
    expect(colleague.locator(".picture-words img")).to_have_count(6)
    expect(colleague.locator(".family-link .qr")).to_be_visible()
    assert_usable(colleague)
    assert len(re.findall(rb"/Type /Page\b", colleague.pdf(format="A4"))) == 1


def test_an_import_survives_an_outage_and_a_sign_out_and_its_tokens_can_be_corrected(page, server):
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

    other_tab = page.context.new_page()
    other_tab.goto("/account")
    name = other_tab.locator("[name=username]").get_attribute("value")
    press(other_tab, "Sign out")
    press(page, "Send the rest")
    expect(status).to_contain_text("You have been signed out")
    other_tab.goto("/sign-in")
    enter(other_tab, name, "Sign in")
    other_tab.close()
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
