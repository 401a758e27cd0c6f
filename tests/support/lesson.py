"""A class with one assignment, set up through a real server's own pages."""

import re

from tests.support.harness import new_attempt
from tests.support.remote import Remote


class Lesson:
    """Its teacher is the site's first administrator, and its words are mā, má, mǎ and mà."""

    def __init__(self, server, **assignment):
        link = next(line for line in server.stdout if "/link/" in line).partition(server.url)[2]
        self.teacher = Remote(server.url).register("Teacher", link.strip())
        page = self.teacher.post("/classes", data={"name": "Class 1", "time_zone": "UTC"})
        projected = self.teacher.get(f"/classes/{page.url.rpartition('/')[2]}/code").text
        self.student = Remote(server.url)
        code = re.search('class="code">(.*?)<', projected)[1]
        self.student.post(f"/join/{code}", data={"name": "Student 01"})
        given = self.teacher.post("/assign", data={"set": "four-tones-ma", **assignment})
        self.id = given.url.rpartition("/")[2]

    def attempt(self, item):
        return new_attempt(prompt={"set": f"assignment-{self.id}", "item": item})

    def row(self):
        """The student's row of the grid."""
        [row] = self.teacher.get(f"/api/assignments/{self.id}/rows").json()["rows"]
        return row
