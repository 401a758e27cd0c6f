"""From a course's page in Canvas or Moodle to points in its gradebook."""

import secrets
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.browsing import enter, press, record
from tests.support.course_site import running_course_site
from tests.support.voice import spoken
from webapp.accounts.links import invitation_path
from webapp.app import create_app
from webapp.mandarin.target import parse_target
from webapp.storage.database import db

pytestmark = [pytest.mark.browser, pytest.mark.classroom]

LESSON = "第三课 喝茶\nA：你喝茶吗？\nB：我喝咖啡。"


def connect(admin, server, platform):
    with create_app({"DATA": server.data}).app_context():
        invitation = invitation_path("admin", "Administrator")
        db.session.commit()
        db.engine.dispose()
    admin.goto(invitation)
    enter(admin, f"A {secrets.token_hex(2)}")
    admin.goto("/admin/platforms")
    admin.get_by_label("Address of Canvas or Moodle").fill(platform.url)
    press(admin, "Make a link")
    link = admin.get_by_label("Registration link").input_value()
    admin.goto(f"{link}?{urlencode(platform.invitation)}")
    press(admin, "Connect")
    expect(admin.get_by_role("heading", name="Connected")).to_be_visible()


def open_item(page, platform, user, role):
    page.goto(f"{platform.url}/page?{urlencode({'user': user, 'role': role, 'item': 0})}")
    with page.expect_popup() as popup:
        page.frame_locator("iframe").get_by_role("button", name="Open Tonetrace").click()
    expect(popup.value.get_by_role("heading", name="第三课 喝茶")).to_be_visible()
    popup.value.wait_for_load_state()
    return popup.value


def test_a_pasted_lesson_earns_points_in_the_courses_gradebook(new_page, server, say):
    with running_course_site() as platform:
        teacher = new_page()
        connect(teacher, server, platform)

        teacher.goto(f"{platform.url}/page?user=Teacher&role=Instructor")
        frame = teacher.frame_locator("iframe")
        frame.get_by_label("Words or dialogue").fill(LESSON)
        expect(frame.get_by_text("Lines of dialogue: 2.")).to_be_visible()
        frame.get_by_label("Give points for").select_option("taking_part")
        frame.get_by_role("button", name="Add to the course").click()
        expect(frame.get_by_text("Added: 第三课 喝茶")).to_be_visible()

        student = open_item(new_page(), platform, "Student", "Learner")
        press(student, "Start 第三课 喝茶")
        say(spoken(parse_target("你喝茶吗")))
        record(student, "你喝茶吗？")
        assert platform.gets("Student", 5)

        grid = open_item(teacher, platform, "Teacher", "Instructor")
        expect(grid.locator("#grid tbody a").first).to_have_text("Student")
        expect(grid.get_by_text("No grades are waiting to reach localhost")).to_be_visible()
