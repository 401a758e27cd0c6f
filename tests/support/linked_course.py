"""A site that is connected to a course's site, with a browser's steps between the two."""

import html
import re
from urllib.parse import urlencode

from tests.support.school import School
from webapp.features.lti import grades

IN_A_WINDOW = {"Sec-Fetch-Dest": "document"}


def fields(page):
    """The named inputs of a page."""
    found = re.findall(r'<input [^>]*?name="(\w+)" value="(.*?)"', page.text)
    return {name: html.unescape(value) for name, value in found}


class LinkedCourse:
    one, change, answer, mark = School.one, School.change, School.answer, School.mark

    def __init__(self, app, platform):
        self.app, self.platform, self.course_site = app, platform, platform.app.test_client()
        self.admin = app.test_client().sign_up("Administrator", "admin")

    def registration_link(self, address=None):
        page = self.admin.post("/admin/platforms", data={"addresses": address or self.platform.url})
        return f"{fields(page)['link']}?{urlencode(self.platform.invitation)}"

    def connect(self):
        assert "Connected" in self.app.test_client().post(self.registration_link(), csrf=False).text
        self.platform.registration.set_tool_key_set(self.admin.get("/lti/keys").json)
        return self

    def message(self, browser, user, role, item=0, **more):
        """Begin a launch, and return the form that the platform would have the browser send."""
        sent_on = browser.get(
            self.platform.login_url(user, role, item, **more), headers=IN_A_WINDOW
        )
        assert sent_on.status_code == 303, sent_on.text
        return fields(self.course_site.get(sent_on.location))

    def send(self, browser, message):
        return browser.post("/lti/launch", data=message, csrf=False, follow_redirects=True)

    def launch(self, user, role="Learner", item=0, browser=None, **more):
        """A browser that has clicked on an item. `page` is where it ended."""
        browser = browser or self.app.test_client()
        browser.page = self.send(browser, self.message(browser, user, role, item, **more))
        return browser

    def pick(self, **form):
        """Add an item to the course, and return its assignment's id."""
        frame = self.launch("teacher-1", "Instructor", None)
        form = {"ticket": fields(frame.page)["ticket"], "words": "妈\n麻", **form}
        page = frame.post("/lti/pick", data=form, csrf=False)
        assert page.status_code == 200, page.text
        self.course_site.post("/picked", data=fields(page))
        self.teacher = self.launch("teacher-1", "Instructor", len(self.platform.items) - 1)
        return self.platform.items[-1]["custom"]["assignment"]

    def send_grades(self):
        """Do a round of the background job, and return the gradebook's points."""
        with self.app.app_context():
            grades.send_due()
        return {key: score.get("scoreGiven") for key, score in self.platform.scores.items()}
