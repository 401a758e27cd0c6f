from queue import SimpleQueue
from threading import Event

from flask import request

from webapp.server.background import start_job
from webapp.storage.database import db


def test_a_requests_job_starts_after_it_with_a_session_of_its_own(app):
    seen = SimpleQueue()
    with app.test_request_context("/asked"):
        ours = db.session
        start_job("Look", lambda: seen.put((request.path, db.session is ours)))
        seen.put("the request's end")
    assert [seen.get(timeout=30) for _ in range(2)] == ["the request's end", ("/asked", False)]


def test_a_failure_is_logged_and_the_job_runs_again(caplog):
    runs, again = [], Event()

    def job():
        runs.append(None)
        if len(runs) == 1:
            raise OSError("the disk is full")
        again.set()
        Event().wait()

    start_job("Sweep", job, every_s=0)
    assert again.wait(30)
    assert "The job “Sweep” failed." in caplog.text
