import multiprocessing
import os
import time

import pytest

from webapp.scoring import following
from webapp.sideline import PIPES, Sideline


@pytest.fixture
def sideline():
    started = Sideline()
    started.start()
    yield started
    for _ in range(PIPES):
        started._pipes.get().close()
    for process in multiprocessing.active_children():
        process.join(30)
        assert process.exitcode == 0


def test_calls_run_elsewhere_and_outlive_a_failure_and_a_kill(sideline):
    [first] = multiprocessing.active_children()
    with pytest.raises(ValueError, match="tone"):
        sideline.call(int, "tone")
    assert sideline.call(os.getpid) == first.pid
    sideline.call(following.begin, "key", 1, False)
    assert sideline.call(following.hear, "key", bytes(3200), True)[0]["f0_hz"] == [None] * 8
    assert sideline.thread_time() > time.thread_time()

    first.kill()
    first.join()
    assert sideline.call(os.getpid) == os.getpid()
    assert sideline.call(os.getpid) not in (first.pid, os.getpid())
    assert sideline.call(following.hear, "key", bytes(3200), True) is None


def test_an_abandoned_recording_is_forgotten(monkeypatch):
    following.begin("old", 1, False)
    following.begin("new", 1, False)
    assert following.hear("old", bytes(2), True)
    monkeypatch.setattr(following, "FORGET_S", -1)
    following.begin("new", 1, False)
    assert following.hear("old", bytes(2), True) is None
    assert following.hear("new", bytes(2), True)
