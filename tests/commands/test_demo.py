"""`tonetrace demo`"""

import re
import subprocess
import sys
from io import BytesIO

import pytest
import requests
from sqlalchemy import select

from tests.support.harness import TONETRACE
from webapp.audio.decoding import decode
from webapp.commands.demo import classroom
from webapp.features.classroom.tables import Answer
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score
from webapp.scoring.voice import VoiceProfile
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken


@pytest.mark.parametrize("centre_st", [3, 13, 19])
def test_the_synthetic_voice_says_the_tone_that_it_is_told(centre_st):
    target, voice = parse_target("ma1"), VoiceProfile(centre_st)
    said = [score(spoken(target, [tone], voice=voice), target) for tone in (1, 2, 4)]
    assert [result.syllables[0].heard for result in said] == [1, 2, 4]


def test_sample_verdicts_are_the_scorers_own(app, monkeypatch):
    monkeypatch.setattr(classroom, "STUDENTS", 2)
    with app.test_request_context():
        classroom.add_sample()
        answers = db.session.scalars(select(Answer)).all()
        for attempt in (answer.attempt for answer in answers):
            result = score(decode(BytesIO(attempt.recording.flac)), attempt.target, live=True)
            assert "".join(s.verdict[0] for s in result.syllables) == attempt.verdicts
        assert {answer.attempt.accepted for answer in answers} == {True, False}
        assert not any(answer.late for answer in answers)


def test_a_real_site_has_no_doors_and_no_banner(client):
    assert client.get("/demo").status_code == client.post("/demo/0").status_code == 404
    assert "Sample data" not in client.get("/").text


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be asked to stop")
def test_the_demo_opens_every_door_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("TONETRACE_DATABASE_URL", f"sqlite:///{tmp_path}/real.sqlite3")
    command = [TONETRACE, "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())[0]
            accounts = re.findall(r'formaction="/demo(/\d+)"', requests.get(address).text)
            assert len(accounts) >= 2
            for account in accounts:
                browser = requests.Session()
                token = re.search('"csrf-token" content="(.*?)"', browser.get(address).text)[1]
                page = browser.post(address + account, data={"csrf_token": token})
                assert page.ok
                assert re.search('name="account" content="[0-9a-f]+"', page.text)
                assert "Sample data" in page.text
                assert browser.cookies.keys() == ["tonetrace-demo"]
            assert list(tmp_path.iterdir())
        finally:
            process.terminate()
    assert not list(tmp_path.iterdir())
