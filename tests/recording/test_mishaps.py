"""Whatever goes wrong, an attempt whose verdict was shown is stored, and none is stored twice."""

import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from simple_websocket import ConnectionClosed
from sqlalchemy import func, select, update

from tests.support.harness import new_attempt, running_server
from tests.support.lesson import Lesson
from tests.support.remote import WORD, Remote, worker_of
from tests.support.services import eventually
from webapp.accounts.tables import Person
from webapp.drills.tables import Attempt, Recording
from webapp.features.classroom.tables import Answer
from webapp.storage.engines import database_url, transaction


@pytest.fixture
def site(engine, tmp_path):
    with running_server(data=tmp_path / "data", settings=engine, start_new_session=True) as server:
        yield server


@pytest.fixture
def learner(site):
    return Remote(site.url).register("Learner 01")


def stored(query):
    with transaction(database_url(None)) as connection:
        return connection.scalars(query).all()


def assert_stored_once(*attempts):
    ids = sorted(attempt["id"] for attempt in attempts)
    assert sorted(stored(select(Attempt.id))) == sorted(stored(select(Recording.attempt_id))) == ids


def test_a_worker_killed_mid_attempt(site, learner):
    shown, interrupted = new_attempt(), new_attempt()
    with learner.socket() as socket:
        socket.ask("start", interrupted)
        socket.stream(WORD[:8000])
        assert learner.say(shown)["id"] == shown["id"]
        os.kill(worker_of(site), signal.SIGKILL)
        with pytest.raises((ConnectionClosed, OSError)):
            socket.ask("finish")
    assert_stored_once(shown)
    assert learner.upload(interrupted).json()["id"] == interrupted["id"]
    assert_stored_once(shown, interrupted)


def test_a_restart_mid_assignment(engine, site):
    lesson = Lesson(site, mode="test", tries=1)
    first, second = lesson.attempt(0), lesson.attempt(1)
    outcome = lesson.student.say(first)
    os.killpg(site.pid, signal.SIGKILL)
    with running_server(data=site.data, settings=engine) as again:
        lesson.teacher.url = lesson.student.url = again.url
        assert lesson.student.get(f"/api/classwork/{lesson.id}").json()["done"] == [0]
        # Sent again, it is not a second try; a new recording of that word would be.
        assert lesson.student.upload(first).json() == outcome
        assert lesson.student.upload(lesson.attempt(0)).status_code == 422
        lesson.student.say(second)
        assert lesson.row()["done"] == 2
    assert_stored_once(first, second)
    assert sorted(stored(select(Answer.position))) == [0, 1]


def test_a_dropped_connection_and_the_same_attempt_twice(learner):
    cut_short, unanswered, doubled = new_attempt(), new_attempt(), new_attempt()
    with learner.socket() as socket:
        socket.ask("start", cut_short)
        socket.stream(WORD[:8000])
    assert learner.say(cut_short)["id"] == cut_short["id"]

    with learner.socket() as socket:
        socket.ask("start", unanswered)
        socket.stream(WORD)
        socket.wire.send('42/attempts,1["finish"]')
        eventually(lambda: unanswered["id"] in stored(select(Attempt.id)))
    voice = stored(select(Person.voice))
    assert learner.upload(unanswered).json()["id"] == unanswered["id"]
    assert stored(select(Person.voice)) == voice

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(learner.say, [doubled] * 4))
    assert outcomes == [outcomes[0] | {"id": doubled["id"]}] * 4
    assert_stored_once(cut_short, unanswered, doubled)


def test_a_locked_database(learner):
    attempt = new_attempt()
    with transaction(database_url(None)) as holder, ThreadPoolExecutor(2) as pool:
        holder.execute(update(Person).values(utc_offset_min=0))
        streamed = pool.submit(learner.say, attempt)
        uploaded = pool.submit(learner.upload, attempt)
        assert learner.get("/progress").ok
        busy = {"error": "The server is busy. Try again in a moment."}
        assert streamed.result() in (busy, busy | {"refused": False})
        assert uploaded.result().json() == busy
        assert uploaded.result().status_code == 503
    assert learner.upload(attempt).ok
    assert_stored_once(attempt)


def test_a_full_disk(tmp_path):
    """The system refuses to let the worker's files grow, part of the way through a commit."""
    with running_server(data=tmp_path / "data") as site:
        learner, worker = Remote(site.url).register("Learner 01"), worker_of(site)
        room = (site.data / "tonetrace.sqlite3-wal").stat().st_size + 150_000
        usual = resource.prlimit(worker, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        shown = []
        while (response := learner.upload(attempt := new_attempt())).ok:
            shown.append(attempt)
            assert len(shown) < 20
        assert shown
        assert (response.status_code, set(response.json())) == (503, {"error"})
        assert set(learner.say(attempt)) == {"error"}
        assert learner.get("/progress").ok
        assert_stored_once(*shown)
        resource.prlimit(worker, resource.RLIMIT_FSIZE, usual)
        assert learner.upload(attempt).ok
    assert_stored_once(*shown, attempt)
    assert stored(select(func.pragma_integrity_check().table_valued("integrity_check"))) == ["ok"]


def test_postgresql_stopped_and_started_again(postgresql, on_postgresql):
    attempt = new_attempt()
    with running_server(settings={"TONETRACE_DATABASE_URL": on_postgresql}) as site:
        learner = Remote(site.url).register("Learner 01")
        with learner.socket() as socket:
            socket.ask("start", attempt)
            socket.stream(WORD)
            postgresql.stop()
            try:
                assert set(socket.ask("finish")) == {"error"}
                health, page = learner.get("/health"), learner.get("/progress")
            finally:
                postgresql.start()
        assert (health.status_code, health.json()["database"]) == (503, "down")
        assert (page.status_code, "busy" in page.text) == (503, True)
        assert learner.upload(attempt).ok
        assert learner.health()["database"] == "up"
    assert_stored_once(attempt)
