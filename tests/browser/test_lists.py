"""Making a set in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable
from tests.support.harness import PHONE
from tests.support.lists import photo
from tests.support.visitor import PASSWORD
from tests.support.workbooks import workbook
from webapp.mandarin.target import parse_target
from webapp.synthesis.simulation import spoken

pytestmark = [pytest.mark.browser, pytest.mark.classroom]


def choose_file(page, button, name, kind, data):
    with page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files({"name": name, "mimeType": kind, "buffer": data})


def test_import_mend_record_and_practise(new_page, say):
    page = new_page(**PHONE)
    page.goto("/sign-up")
    page.get_by_label("Username").fill("Maker")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url("**/today")
    page.goto("/lists")

    def add_words(book):
        sheet = book.create_sheet("Week 2")
        for row in [["词语", "拼音"], ["妈", "mā"], ["东西"], ["米饭", "mǐ"]]:
            sheet.append(row)

    importing = page.get_by_role("button", name="Import xlsx")
    choose_file(page, importing, "Term 1.xlsx", "application/zip", workbook([["茶"]], add_words))
    page.get_by_label("several sheets").select_option("Week 2")
    preview = page.get_by_role("list", name="What was understood")
    expect(preview).to_contain_text("or dōng xī")
    expect(page.get_by_label("mā, mǐ")).to_have_value("pinyin")
    page.get_by_label("mā, mǐ").select_option("Meaning")
    expect(page.get_by_text("Words understood: 3.")).to_be_visible()
    page.get_by_label("mā, mǐ").select_option("Pinyin")
    expect(page.get_by_text("Not understood: 1.")).to_be_visible()
    assert_usable(page)
    preview.get_by_role("button", name="Mend").click()
    page.keyboard.insert_text("米饭")
    expect(page.get_by_text("Words understood: 3.")).to_be_visible()
    page.get_by_role("button", name="Create the list").click()

    expect(page.get_by_role("heading", name="Term 1")).to_be_visible()
    page.wait_for_load_state()
    row = page.locator("[data-word]").first
    say(spoken(parse_target("ma1")), before_s=0.2)
    row.get_by_role("button", name="Record 妈").click()
    expect(row).to_contain_text("Say the word")
    page.wait_for_timeout(1800)
    page.get_by_role("button", name="Save", exact=True).click()  # Without pressing Stop.
    expect(page.get_by_text("Words added")).to_be_hidden()
    expect(row.get_by_role("button", name="Hear 妈")).to_be_visible()
    page.wait_for_load_state()
    choose_file(page, row.get_by_role("button", name="Picture or"), "a.jpg", "image/jpeg", photo())
    expect(row.get_by_role("img", name="Picture 妈")).to_be_visible()
    assert_usable(page)

    page.get_by_role("button", name="Use dōng xī").click()
    page.get_by_label("Place in the list 米饭").fill("2")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".list-words .hanzi")).to_have_text(["妈", "米饭", "东西"])
    expect(page.get_by_label("Pinyin 东西")).to_have_value("dōng xī")
    page.get_by_role("button", name="Save and practise").click()
    expect(page.locator("img[src$='/0/picture']")).to_be_visible()
