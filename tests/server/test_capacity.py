"""What one socket may cost, and what happens past the server's capacity."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect
from simple_websocket import ConnectionClosed

from tests.support.harness import AttemptSocket, in_a_room, new_attempt, running_server, vowel
from tests.support.remote import Remote
from tests.support.services import eventually
from webapp.server import capacity


def server_after(change):
    """`tonetrace serve`, after a line of Python."""
    imports = (
        "import os; from webapp import cli; from webapp.server import capacity, websocket_limits"
    )
    script = f"{imports}; {change}; cli.main()"
    return running_server([sys.executable, "-c", script, "serve", "--port", "0"])


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """A server that is behind for as long as its `flag` exists."""
    flag = tmp_path_factory.mktemp("crowd") / "flag"
    change = f"capacity.Line.is_behind = property(lambda _: os.path.exists({str(flag)!r}))"
    with server_after(change) as server:
        server.flag = flag
        yield server


def wait_turn(line):
    with line.turn():
        pass


def test_a_line_is_behind_only_while_a_crowd_lasts(monkeypatch):
    line, now = capacity.Line(1), time.monotonic()
    monkeypatch.setattr(capacity, "monotonic", lambda: now)
    with ThreadPoolExecutor(capacity.CROWD) as pool, line.turn():
        now += 60
        assert not line.is_behind
        waiting = [pool.submit(wait_turn, line) for _ in range(capacity.CROWD)]
        eventually(lambda: len(line._waiting) == capacity.CROWD)
        assert not line.is_behind
        now += 2 * capacity.CROWDED_FOR_S
        assert line.is_behind
    assert [turn.exception() for turn in waiting] == [None] * capacity.CROWD
    assert not line.is_behind


def test_nobody_waits_for_ever(monkeypatch):
    monkeypatch.setattr(capacity, "WAIT_S", 0.01)
    line = capacity.Line(1)
    with line.turn(), pytest.raises(capacity.BusyError):
        wait_turn(line)
    wait_turn(line)


def test_a_busy_server_ends_what_it_began_and_still_serves_pages(crowded):
    crowded.flag.unlink(missing_ok=True)
    visitor = Remote(crowded.url).register("Student 01")
    with visitor.socket() as early, visitor.socket() as late:
        assert early.ask("start", new_attempt()) == {}
        crowded.flag.touch()
        assert late.ask("start", new_attempt()) == {
            "error": "The server is busy. Try again in a moment.",
            "refused": False,
        }
        assert visitor.upload(new_attempt()).status_code == 503
        assert visitor.get("/").ok
        assert early.stream(in_a_room(vowel(0.4)))[-1]["finished"]
        assert early.ask("finish")["status"]


@pytest.mark.browser
def test_the_page_says_to_wait_and_sends_the_recording_later(crowded, new_page, say):
    crowded.flag.touch()
    say(vowel(0.4, 180, 260))
    page = new_page(base_url=crowded.url, locale="zh-CN")
    page.goto("/?text=ma2")
    expect(page.locator(".headword")).to_be_visible()
    record, notice = page.locator("[data-part=record]"), page.locator(".notice:visible")
    record.click()
    expect(notice).to_be_visible()
    page.wait_for_timeout(1500)  # The word is being said.
    record.click()
    expect(notice).to_contain_text("服务器正忙，请稍后再试。")
    crowded.flag.unlink()
    expect(page.locator("[data-part=result]")).not_to_be_empty()


def test_a_socket_that_takes_too_much_processor_time_is_closed():
    with (
        server_after(
            "websocket_limits.BURST_CPU_S = 0.05; websocket_limits.CORE_SHARE = 0"
        ) as server,
        closing(AttemptSocket(server.url)) as greedy,
        closing(AttemptSocket(server.url)) as modest,
    ):
        with pytest.raises((ConnectionClosed, OSError)):  # noqa: PT012 (any start may be the last)
            for _ in range(500):
                greedy.ask("start", new_attempt("行" * 30))
        assert modest.ask("start", new_attempt()) == {}
