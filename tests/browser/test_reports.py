"""The sample child's report in Chromium: the gate, training, printing and downloads."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import assert_usable, press
from tests.support.harness import DESKTOP, PHONE
from webapp.accounts.tables import Device, digest
from webapp.app import create_app
from webapp.commands.demo.clinic import add_sample
from webapp.storage.database import db

pytestmark = [pytest.mark.browser, pytest.mark.clinic]


@pytest.fixture(scope="module")
def open_sample(server):
    """Sign a page in as the sample clinician, on the sample child's report."""
    app = create_app({"DATA": server.data})
    with app.test_request_context():
        account = add_sample()[0]
        db.session.add(Device(token_digest=digest("sample"), person_id=account.person_id))
        db.session.commit()
        db.engine.dispose()
    value = app.session_interface.get_signing_serializer(app).dumps({"token": "sample"})

    def open_on(page):
        page.context.add_cookies([{"name": "tonetrace", "value": value, "url": server.url}])
        page.goto(f"{account.path}/report")
        return page

    return open_on


def test_a_group_is_trained_from_the_page_and_the_report_prints(new_page, open_sample):
    page = open_sample(new_page(**DESKTOP))
    page.get_by_role("link", name="Your reference group").click()
    page.get_by_role("button", name="Train the network").click()
    expect(page.locator(".facts")).to_contain_text("Leave-one-child-out accuracy")
    assert_usable(page)

    open_sample(page)
    expect(page.locator(".visit-tabs a")).to_have_count(3)
    expect(page.locator(".among .peer")).to_have_count(8)
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="WAV and TextGrids").click()
    assert re.fullmatch(r"Sample child A [\d-]+\.zip", download.value.suggested_filename)

    press(page, "Page for the family")
    expect(page.locator(".to-do .tone").first).to_be_visible()
    assert_usable(page)
    page.goto("/clinic/agreement")
    expect(page.get_by_text("Sample clinician and Sample colleague")).to_be_visible()
    assert_usable(page)

    open_sample(page)
    page.get_by_role("link", name="中文").click()
    page.locator(".visit-tabs a").first.click()
    expect(page.locator(".findings").first).to_contain_text("音高几乎没有起伏")
    page.wait_for_load_state()
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 5
    page.evaluate("addEventListener('beforeprint', () => { document.title = 'printing'; })")
    page.locator("#print").click()
    expect(page).to_have_title("printing")
    page.emulate_media(media="print")
    expect(page.locator(".masthead")).to_be_hidden()
    expect(page.locator("#print")).to_be_hidden()


def test_the_report_asks_before_it_spoils_a_blind_judgement(new_page, open_sample):
    page = open_sample(new_page(**PHONE, color_scheme="dark"))
    assert_usable(page)
    page.goto("/clinic")
    page.get_by_role("link", name="Sample child B").click()
    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.get_by_role("link", name="Judge them first")).to_be_visible()
    expect(page.locator(".matrix")).to_have_count(0)
    assert_usable(page)
    page.get_by_role("button", name="Show the report without judging").click()
    expect(page.get_by_text("No token of this visit was judged by ear")).to_be_visible()
