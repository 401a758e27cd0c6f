"""Two servers at once, on one PostgreSQL and one Redis."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from limits.storage import RedisStorage
from playwright.sync_api import expect
from redis import Redis
from simple_websocket import ConnectionClosed

from tests.support.harness import TONETRACE, AttemptSocket, running_server
from tests.support.lesson import Lesson
from tests.support.remote import WORD, Remote
from tests.support.services import eventually, redis_server
from tests.support.visitor import Visitor
from webapp.app import create_app
from webapp.server import sockets
from webapp.storage.location import REDIS_VARIABLE, URL_VARIABLE


@pytest.fixture(scope="module")
def cluster(postgresql, tmp_path_factory):
    with ExitStack() as stack:
        redis = stack.enter_context(redis_server(tmp_path_factory.mktemp("redis")))
        settings = {
            URL_VARIABLE: stack.enter_context(postgresql.database()),
            REDIS_VARIABLE: f"redis://127.0.0.1:{redis.port}",
        }
        one, two = (stack.enter_context(running_server(settings=settings)) for _ in range(2))
        # A start replaces the first administrator's link, so the second server's is the good one.
        yield SimpleNamespace(one=one, two=two, redis=redis, lesson=Lesson(two))


def await_redis(cluster, state):
    eventually(
        lambda: all(Remote(s.url).health()["redis"] == state for s in (cluster.one, cluster.two))
    )


def await_listeners(cluster):
    """A server listens to the queue from its first socket on, and again after Redis was down."""
    for server in (cluster.one, cluster.two):
        AttemptSocket(server.url).close()
    with Redis("127.0.0.1", cluster.redis.port) as redis:
        eventually(lambda: [n for _, n in redis.pubsub_numsub(*redis.pubsub_channels())] == [2])


@pytest.fixture
def lesson(cluster):
    """The student is on one server, and the teacher on the other."""
    await_redis(cluster, "up")
    await_listeners(cluster)
    cluster.lesson.student.url = cluster.one.url
    return cluster.lesson


def assert_announced(cluster, lesson, item):
    with lesson.teacher.socket(namespace="/grid") as grid:
        assert grid.ask("watch", lesson.id) == {"watching": True}
        await_listeners(cluster)
        lesson.student.say(lesson.attempt(item))
        assert grid.next_event() == ["changed", lesson.row()["id"]]


@pytest.mark.browser
def test_a_student_on_one_server_appears_on_the_grid_on_the_other(cluster, lesson, new_page):
    page = new_page(base_url=cluster.two.url)
    cookie = {"name": "tonetrace", "value": lesson.teacher.cookies["tonetrace"]}
    page.context.add_cookies([cookie | {"url": cluster.two.url}])
    page.goto(f"/assignments/{lesson.id}")
    done, row = lesson.row()["done"], page.get_by_role("row").filter(has_text="Student 01")
    expect(row).to_contain_text(f"{done}/4")
    lesson.student.say(lesson.attempt(0))
    expect(row).to_contain_text(f"{done + 1}/4")  # Sooner than the page's own refresh.


def test_signing_out_on_one_server_closes_the_socket_on_the_other(cluster, lesson):
    learner = Remote(cluster.one.url).register("Learner 01")
    with learner.socket() as socket, lesson.student.socket() as bystander:
        learner.url = cluster.two.url
        assert learner.post("/sign-out").ok
        with pytest.raises(ConnectionClosed):  # noqa: PT012 (a farewell may come first)
            while socket.wire.receive(timeout=15):
                pass
        assert bystander.ask("cancel") == {}


def test_guesses_count_on_every_server_and_redis_learns_no_name(cluster, lesson):
    Remote(cluster.one.url).register("Unmistakable")
    guesser = Remote(cluster.one.url)
    assert {guesser.sign_in("Unmistakable", "wrong").status_code for _ in range(10)} == {422}
    assert Remote(cluster.two.url).sign_in("Unmistakable").status_code == 429
    heard = str(Redis("127.0.0.1", cluster.redis.port).keys()).lower()
    assert "limits" in heard
    assert "unmistakable" not in heard
    assert "127.0.0.1" not in heard


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "frozen"])
def test_practice_goes_on_without_redis_and_the_grid_comes_back_with_it(cluster, lesson, fault):
    cluster.redis.process.send_signal(fault)
    try:
        attempt = lesson.attempt(2)
        assert lesson.student.say(attempt)["id"] == attempt["id"]
        assert lesson.row()["cells"][2]
        await_redis(cluster, "down")
        guesser = Remote(cluster.one.url)
        statuses = [guesser.sign_in(fault.name, "wrong").status_code for _ in range(11)]
        assert statuses == [422] * 10 + [429]
        assert guesser.get("/health").ok
    finally:
        cluster.redis.stop()
        cluster.redis.start()
    await_redis(cluster, "up")
    assert_announced(cluster, lesson, 3)


def test_no_request_uses_a_redis_that_is_known_to_be_down(monkeypatch, tmp_path):
    monkeypatch.setenv(REDIS_VARIABLE, f"unix://{tmp_path}/nothing")
    site = create_app({"TESTING": True})
    site.test_client_class = Visitor
    eventually(lambda: site.test_client().get("/health").json["redis"] == "down")
    monkeypatch.delattr(RedisStorage, "incr")
    monkeypatch.delattr(sockets, "start_job")
    client = site.test_client()
    assert client.register("Learner 01").status_code == 303
    assert client.say(WORD).status_code == 200
    assert client.post("/sign-out").status_code == 303


def test_servers_that_start_together_agree_on_the_tables_and_the_key(postgresql):
    with ExitStack() as stack, ThreadPoolExecutor(2) as pool:
        empty = stack.enter_context(postgresql.database())
        starting = [running_server(settings={URL_VARIABLE: empty}) for _ in range(2)]
        one, two = pool.map(stack.enter_context, starting)
        learner = Remote(one.url).register("Learner 01")
        learner.url = two.url
        assert "Learner 01" in learner.get("/account").text


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        (URL_VARIABLE, "tonetrace:hidden@localhost", "should look like postgresql://"),
        (URL_VARIABLE, "postgres://me:hidden@/site?host={empty}", "Cannot open the database site"),
        (REDIS_VARIABLE, "hidden@localhost", "should look like redis://"),
        ("TONETRACE_RECORDING_DAYS", "0", "TONETRACE_RECORDING_DAYS"),
    ],
)
def test_a_bad_setting_is_explained_without_its_password(monkeypatch, tmp_path, name, value, cause):
    monkeypatch.setenv(name, value.format(empty=tmp_path))
    serve = [TONETRACE, "serve", "--port", "0"]
    run = subprocess.run(serve, capture_output=True, text=True, timeout=60)
    assert run.returncode
    assert cause in run.stderr
    assert "hidden" not in run.stderr
    assert "Traceback" not in run.stderr
