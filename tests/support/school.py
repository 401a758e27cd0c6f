"""A teacher with a class, through the site's own addresses."""

import re
from dataclasses import replace
from unittest.mock import patch

from sqlalchemy import select

from tests.support.harness import silence, vowel
from tests.support.history import MISHEARD, result_of
from webapp.drills import attempt
from webapp.features.classroom.results import VERDICTS
from webapp.features.classroom.tables import Classroom, Student
from webapp.storage.database import db

KEY = re.compile(r"\w{3}-\w{3}-\w{3}-\w{3}(?=</p>)")


class School:
    """A teacher with one class. Unless told otherwise, an assignment is mā, má, mǎ and mà."""

    def __init__(self, app, practise):
        self.app, self._practise = app, practise
        self.teacher = app.test_client().sign_up("Teacher", "teacher")
        form = {"name": "Class 1", "time_zone": "Asia/Shanghai"}
        self.page = self.teacher.post("/classes", data=form).location

    def one(self, query):
        with self.app.app_context():
            return db.session.scalar(query)

    def change(self, statement):
        with self.app.app_context():
            db.session.execute(statement)
            db.session.commit()

    @property
    def door(self):
        return f"/join/{self.one(select(Classroom.code))}"

    def join(self, name, client=None):
        student = client or self.app.test_client()
        student.key = next(iter(KEY.findall(student.post(self.door, data={"name": name}).text)), "")
        student.id = self.one(select(Student.id).filter_by(name=name))
        return student

    def come_back(self, key):
        device = self.app.test_client()
        device.post("/join", data={"code": key, "confirmed": ""})
        return device

    def assign(self, **form):
        response = self.teacher.post("/assign", data={"set": "four-tones-ma", **form})
        assert response.status_code == 303, response.text
        return response.location.rpartition("/")[2]

    def say(self, student, assignment, item, *heard, **fields):
        """With no tone heard, it is a recording that cannot be judged."""
        prompt = {"set": f"assignment-{assignment}", "item": item}
        if heard:
            return self._practise(student, "", *heard, prompt=prompt, **fields)
        return student.say(silence(0.5), prompt=prompt)

    def answer(self, student, assignment, item, verdicts):
        """Hand in a recording that gets these verdicts, such as "cu". Returns its id."""

        def score(_samples, target, **_options):
            pairs = zip(target.syllables, verdicts, strict=True)
            found = result_of(target, [MISHEARD[s.expected] if v == "w" else 0 for s, v in pairs])
            judged = zip(found.syllables, verdicts, strict=True)
            return replace(found, syllables=[replace(s, verdict=VERDICTS[v]) for s, v in judged])

        with patch.object(attempt, "score", score):
            response = student.say(
                vowel(0.2), prompt={"set": f"assignment-{assignment}", "item": item}
            )
        assert response.status_code == 200, response.text
        return response.json["id"]

    def rows(self, assignment):
        rows = self.teacher.get(f"/api/assignments/{assignment}/rows").json["rows"]
        return {row["name"]: row for row in rows}

    def queue(self, assignment):
        page = self.teacher.get(f"/assignments/{assignment}/queue").text
        return re.findall(r"\w{32}", re.search("data-answers='(.*?)'", page)[1])

    def mark(self, answer, verdicts, **form):
        return self.teacher.post(f"/api/answers/{answer}", data={"verdicts": verdicts, **form})

    def socket(self, client, namespace):
        socketio = self.app.extensions["socketio"]
        return socketio.test_client(self.app, namespace, flask_test_client=client)
