"""A class's whole story in Chromium, from a pasted lesson to its points in the gradebook."""

import re
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from simple_websocket import ConnectionClosed

from tests.support.browsing import assert_usable, enter, press, record
from tests.support.harness import PHONE, AttemptSocket, new_attempt, silence, wav
from webapp.accounts.links import invitation_path
from webapp.app import create_app
from webapp.mandarin.target import parse_target
from webapp.storage.base import new_id
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

pytestmark = [pytest.mark.browser, pytest.mark.classroom]


@pytest.fixture
def teacher(new_page, server):
    """A teacher who has taken up an invitation and made a class."""
    with create_app({"DATA": server.data}).test_request_context():
        invitation = invitation_path("teacher", "Teacher")
        db.session.commit()
        db.engine.dispose()
    page = new_page(timezone_id="Asia/Shanghai")
    page.goto(invitation)
    enter(page, f"Teacher {new_id()}")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Shanghai")
    page.get_by_label("Name of the class").fill("Class 1")
    press(page, "Create the class")
    return page


def import_file(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("gbk")}
    chooser = page.locator(".import-box input[type=file]")
    chooser.wait_for(state="attached")
    page.wait_for_load_state()
    chooser.set_input_files(file)
    expect(page.locator(".import-box")).to_contain_text("understood: 2")


def join(page, code, name):
    """Returns their personal key."""
    page.goto("/join")
    page.get_by_label("Class code or personal key").fill(code.lower())
    press(page, "Continue")
    page.get_by_label("Your name").fill(name)
    press(page, "Join the class")
    key = page.locator(".code").inner_text()
    press(page, "Go to my classwork")
    return key


def download(page, name):
    with page.expect_download() as downloaded:
        press(page, name)
    return downloaded.value.path().read_bytes()


def upload(page, samples):
    file = {"name": "word.wav", "mimeType": "audio/wav", "buffer": wav(samples)}
    page.locator("input[type=file]").set_input_files(file)


def voice(pinyin):
    return spoken(parse_target(pinyin))


def test_a_week_from_a_pasted_lesson_to_the_gradebook(teacher, new_page, say):
    class_page, code = teacher.url, teacher.locator(".code").inner_text()
    press(teacher, "Students")
    import_file(teacher, "roster.csv", "学号,姓名\r\n7301,学生甲\r\n7302,学生乙\r\n")
    press(teacher, "Add these students")
    assert_usable(teacher)
    press(teacher, "Make keys for new names (2)")
    expect(teacher.locator(".key-card")).to_have_count(2)
    expect(teacher.get_by_text("Only this computer can open the site")).to_be_visible()
    assert "学生甲,7301" in download(teacher, "Download").decode("utf-8-sig")

    teacher.goto("/lists")
    teacher.get_by_label("Name of the list").fill("Week 1")
    teacher.locator(".import-box textarea").fill("妈 mā\n麻 má")
    press(teacher, "Create the list")
    teacher.goto(class_page)
    press(teacher, "New assignment")
    teacher.get_by_label("Choose a set").select_option(label="Week 1 (2)")
    assert_usable(teacher)
    press(teacher, "Assign")
    expect(teacher.locator("#live")).to_have_text("Live")
    expect(teacher.locator("#grid tbody a")).to_have_text(["学生乙", "学生甲"])

    phone = new_page(**PHONE)
    key = join(phone, code, "Student 03")
    row = teacher.get_by_role("row").filter(has_text="Student 03")
    expect(row).to_be_visible()
    assert_usable(phone)
    assert len({link.bounding_box()["y"] for link in phone.locator(".sections a").all()}) == 1
    press(phone, "Start Week 1")
    say(voice("ma1"))
    record(phone, "妈")
    expect(phone.locator("#done")).to_have_text("1 of 2 done")
    assert_usable(phone)
    expect(row.locator(".cell")).to_have_attribute("title", "Correct")

    laptop = new_page()
    laptop.goto(phone.url)
    laptop.get_by_label("Class code or personal key").fill(key)
    press(laptop, "Continue")
    press(laptop, "Continue as Student 03")
    say(voice("ma4"))
    record(laptop, "麻")
    press(laptop, "All handed in: see your results")
    laptop.get_by_text("Ask for a second look").click()
    laptop.get_by_label("Your question").fill("It felt right")
    press(laptop, "Ask")
    expect(row.locator(".cell").last).to_have_attribute("title", "Wrong. Second look wanted")
    assert_usable(teacher)

    press(teacher, "Start marking")
    expect(teacher.locator("#notes")).to_contain_text("It felt right")
    expect(teacher.locator(".chart path.voice:not(.live)")).to_have_attribute("d", re.compile("L"))
    assert_usable(teacher)
    teacher.keyboard.type("nStart lower")
    teacher.keyboard.press("Escape")
    for key, position in [("ArrowRight", "2 of 2"), ("ArrowLeft", "1 of 2")]:
        teacher.keyboard.press(key)
        expect(teacher.locator("#position")).to_have_text(position)
    teacher.keyboard.type("f")
    press(teacher, "Play")
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#position")).to_have_text("2 of 2")
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#tally")).to_have_text("You marked 2.")
    laptop.goto("/classwork")
    expect(laptop.locator("main .news")).to_have_text("New from your teacher")
    with laptop.expect_response("**/seen"):
        press(laptop, "Results Week 1")
    expect(laptop.locator("#word-1")).to_contain_text(re.compile("Faulty.*New.*Start lower", re.S))
    expect(laptop.locator("#points")).to_contain_text("7.5 / 10")
    assert_usable(laptop)

    press(teacher, "Back to the results")
    book = load_workbook(BytesIO(download(teacher, "Export xlsx")))
    assert (2, 1, 1, 2, "Correct", "Faulty") in [line[-6:] for line in book.active.values]
    assert "学生甲" in download(teacher, "Export CSV").decode("utf-8-sig")
    press(teacher, "Gradebook")
    expect(row.get_by_role("cell")).to_have_text(["7.5 / 10", "7.5"])
    assert_usable(teacher)
    canvas = download(teacher, "For Canvas").decode("utf-8-sig").splitlines()
    assert {"Points Possible,,,,,10", "Student 03,,,,,7.5", "学生甲,,7301,,,"} < set(canvas)
    press(teacher, "Agreement")
    expect(teacher.locator(".figures")).to_contain_text("50% 1 of 2")
    with ZipFile(BytesIO(download(teacher, "Download the corpus"))) as corpus:
        assert sum(name.endswith(".flac") for name in corpus.namelist()) == 2


def test_a_test_withholds_its_verdicts_until_the_teacher_releases_them(
    teacher, page, new_page, say
):
    code = teacher.locator(".code").inner_text()
    teacher.goto("/assign?set=four-tones-ma")
    teacher.get_by_label("To word").fill("2")
    teacher.get_by_role("radio", name="Test").check()
    teacher.get_by_label("Accept uploaded files").check()
    teacher.get_by_label("Name", exact=True).fill("Quiz")
    press(teacher, "Assign")

    join(page, code, "Student 01")
    press(page, "Start Quiz")
    expect(page.locator("#tries")).to_have_text("Tries left: 1")
    upload(page, silence(0.5))
    expect(page.get_by_text("That could not be judged")).to_be_visible()
    say(voice("ma1"))
    press(page, "Try again")
    expect(page.locator("#position")).to_have_text("2 of 2")
    upload(page, voice("ma4"))
    expect(page.locator("#done")).to_have_text("2 of 2 done")
    expect(page.get_by_role("button", name="Record", exact=True)).to_be_disabled()
    press(page, "All handed in")
    expect(page.locator("#word-1")).to_contain_text("Recorded")
    expect(page.locator(".own-results .verdict")).to_have_count(0)

    teacher.locator("#grid .cell").first.click()
    expect(teacher.locator("#notes")).to_contain_text("The scorer could not judge it")
    teacher.keyboard.press("ArrowRight")
    expect(teacher.locator("#about")).to_have_text("Try 2")
    teacher.keyboard.type("2\n")
    press(teacher, "Back to the results")
    teacher.get_by_text("Students see no verdicts").click()
    press(teacher, "End the test and release the results")
    expect(teacher.get_by_text("The test is over")).to_be_visible()
    page.reload()
    expect(page.locator("#word-0")).to_contain_text("heard as Tone 2")
    expect(page.locator("#word-1 .verdict")).to_contain_text("Wrong")

    absent = new_page(**PHONE)
    join(absent, code, "Student 02")
    press(teacher, "Reopen")
    press(teacher, "Reopen the test")
    assert_usable(teacher)
    absent.reload()
    press(absent, "Start Quiz")
    expect(absent.locator("#tries")).to_have_text("Tries left: 1")


@pytest.mark.parametrize("has_account", [False, True])
def test_removal_ends_a_students_socket(teacher, page, server, has_account):
    if has_account:
        page.goto("/sign-up")
        enter(page, "Removed learner")
    page.goto(f"/join/{teacher.locator('.code').inner_text()}")
    page.get_by_label("Your name").fill("Student 01")
    press(page, "Join the class")
    page.get_by_role("link", name="Classwork", exact=True).wait_for()
    [cookie] = page.context.cookies()
    with closing(AttemptSocket(server.url, f"tonetrace={cookie['value']}")) as socket:
        assert socket.ask("start", new_attempt()) == {}
        press(teacher, "Students")
        press(teacher, "Manage Student 01")
        teacher.get_by_label("I understand").check()
        press(teacher, "Remove this student")
        with pytest.raises(ConnectionClosed):  # noqa: PT012 (a goodbye may come first)
            while socket.wire.receive(timeout=15):
                pass


def test_signing_out_ends_the_live_grid(teacher):
    press(teacher, "New assignment")
    press(teacher, "Assign")
    expect(teacher.locator("#live")).to_have_text("Live")
    other_tab = teacher.context.new_page()
    other_tab.goto("/account")
    press(other_tab, "Sign out")
    expect(teacher.locator("#live")).to_contain_text("signed out")
