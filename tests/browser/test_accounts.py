"""A learner's and an administrator's journeys through accounts, lists and progress, in Chromium."""

import re
from contextlib import closing
from datetime import date
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from simple_websocket import ConnectionClosed
from sqlalchemy import update

from tests.support.browsing import assert_usable, enter, press, record
from tests.support.harness import DESKTOP, PHONE, AttemptSocket, new_attempt, running_server
from tests.support.history import add_history
from tests.support.visitor import PASSWORD
from webapp.accounts.credentials import find_account
from webapp.app import create_app
from webapp.drills.tables import Card
from webapp.storage.database import db

pytestmark = [pytest.mark.browser, pytest.mark.learner]


def test_a_guest_practises_signs_up_replays_exports_and_leaves(page, new_page, say, clip):
    say(clip("ma4"))
    page.goto("/today")
    press(page, "Say your first word")
    record(page, "妈")
    press(page, "Today")
    press(page, "Progress")
    expect(page.locator(".confusions li")).to_contain_text(re.compile("Tone 1.*Tone 4"))
    expect(page.locator("[data-audio]")).to_have_count(0)

    press(page, "Create an account")
    enter(page, "小美")
    press(page, "Drill weak spots")
    say(clip("ma4"))
    record(page, "妈")

    phone = new_page(**PHONE)
    phone.goto("/sign-in")
    enter(phone, "小美", "Sign in")
    press(phone, "Progress")
    expect(phone.locator(".attempts li")).to_have_count(2)
    replay = phone.get_by_role("button", name="Hear yourself")
    replay.click()
    expect(replay).to_have_attribute("aria-pressed", "true")
    expect(replay).to_have_attribute("aria-pressed", "false")
    expect(phone.locator("#replay-error")).to_be_empty()

    press(page, "Account: 小美")
    with page.expect_download() as download:
        press(page, "Download my data")
    with ZipFile(download.value.path()) as archive:
        assert sum(name.endswith(".flac") for name in archive.namelist()) == 1
    page.get_by_label("Your password, to confirm").fill(PASSWORD)
    page.get_by_label("I understand").check()
    press(page, "Delete my data")
    expect(page.get_by_role("status")).to_have_text("Your data is deleted.")
    phone.reload()
    expect(phone.get_by_role("link", name="Say your first word")).to_be_visible()


def test_a_pasted_list_is_mended_practised_and_reviewed(new_page, server, say, clip):
    page = new_page(**PHONE)
    page.goto("/sign-up")
    enter(page, "Lister")
    press(page, "Your lists")
    page.get_by_label("Name of the list").fill("Lesson 3")
    page.get_by_label("Words", exact=True).fill("1. 咖啡\n2. 妈妈 māma mum\n3. 东西\n4. xong1")
    press(page, "Create the list")
    expect(page.get_by_role("alert")).to_contain_text("xong1")
    assert_usable(page)
    page.get_by_label("Add words").fill("")
    page.get_by_label("Remove 咖啡").check()
    page.get_by_role("button", name="Use dōng xī 东西").click()
    press(page, "Save and practise")
    expect(page.locator("#set-words .pinyin")).to_have_text(["māma", "dōngxī"])
    say(clip("ma1 ma5"))
    record(page, "妈妈")

    press(page, "Today")
    expect(page.get_by_text("Nothing is due")).to_be_visible()
    with create_app({"DATA": server.data}).app_context():
        cards = update(Card).filter_by(person_id=find_account("Lister").id)
        long_ago = date(2020, 1, 1)
        db.session.execute(cards.values(reviewed_on=long_ago, due_on=long_ago))
        db.session.commit()
    page.reload()
    press(page, "Start the review")
    expect(page.locator(".meaning")).to_contain_text("mum")
    say(clip("ma1 ma5"))
    record(page, "妈妈")
    press(page, "Today")
    expect(page.get_by_text("Nothing is due")).to_be_visible()

    press(page, "Your lists")
    assert_usable(page)
    press(page, "Edit Lesson 3")
    page.get_by_text("Delete this list").click()
    press(page, "Yes, delete it")
    expect(page.get_by_text("The list is deleted.")).to_be_visible()


def test_signing_out_hangs_up_that_devices_sockets_and_no_others(new_page, server):
    here, elsewhere = new_page(), new_page()
    here.goto("/sign-up")
    enter(here, "Leaver")
    elsewhere.goto("/sign-in")
    enter(elsewhere, "Leaver", "Sign in")

    def socket_of(page):
        press(page, "Account: Leaver")
        [cookie] = page.context.cookies()
        return closing(AttemptSocket(server.url, f"tonetrace={cookie['value']}"))

    with socket_of(here) as ended, socket_of(elsewhere) as kept:
        assert ended.ask("start", new_attempt()) == {}
        press(here, "Sign out")
        with pytest.raises(ConnectionClosed):  # noqa: PT012 (a goodbye may come first)
            while ended.wire.receive(timeout=15):
                pass
        assert kept.ask("start", new_attempt()) == {}


def test_a_page_left_open_after_signing_out_stores_nothing(page, say, clip):
    page.goto("/sign-up")
    enter(page, "Forgetful")
    left_open = page.context.new_page()
    left_open.goto("/?text=ma2")
    expect(left_open.locator(".headword")).to_be_visible()
    press(page, "Account: Forgetful")
    press(page, "Sign out")
    expect(page.get_by_text("You are signed out.")).to_be_visible()

    say(clip("ma2"))
    left_open.bring_to_front()
    left_open.click(".record")
    expect(left_open.locator("[data-part=notice]")).to_contain_text("signed out")
    page.goto("/progress")
    expect(page.get_by_role("link", name="Say your first word")).to_be_visible()


def test_the_first_administrator_invites_a_teacher_and_resets_her_password(new_page):
    with running_server() as own:
        admin, teacher = (new_page(base_url=own.url, **size) for size in (DESKTOP, PHONE))
        own.stdout.readline()
        admin.goto(re.search(r"http\S+/link/\S+", own.stdout.readline())[0])
        enter(admin, "Head")
        admin.get_by_label("Who it is for").fill("Ms Wang")
        press(admin, "Make a link")
        assert_usable(admin)
        teacher.goto(admin.get_by_label("One-time link").input_value())
        press(admin, "People")
        assert_usable(admin)
        expect(teacher.get_by_text("with the role: Teacher")).to_be_visible()
        enter(teacher, "王老师")

        admin.reload()
        press(admin, "Manage 王老师")
        assert_usable(admin)
        press(admin, "Make a reset link")
        teacher.goto(admin.get_by_label("One-time link").input_value())
        assert_usable(teacher)
        teacher.get_by_label("New password").fill("a quite different one")
        press(teacher, "Save and sign in")
        press(teacher, "Account: 王老师")
        expect(teacher.locator(".tag")).to_have_text("Teacher")


@pytest.mark.parametrize(
    ("size", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "dark"]
)
def test_empty_and_full_pages_are_accessible(new_page, server, size, scheme):
    page = new_page(color_scheme=scheme, **size)
    for path in ("/today", "/progress", "/lists", "/account", "/sign-in", "/sign-up"):
        page.goto(path)
        assert_usable(page)
    enter(page, f"Regular {scheme}")
    expect(page).to_have_url(re.compile("/today"))
    with create_app({"DATA": server.data}).app_context():
        add_history(find_account(f"Regular {scheme}"), attempts=400, days=40, words=200)
    for path in ("/today", "/progress", "/account"):
        page.goto(path)
        assert_usable(page)
