import multiprocessing
import os
import time

import pytest

from webapp.server import live_pitch
from webapp.server.scoring_pool import PIPES, ScoringPool


@pytest.fixture
def scoring_pool():
    started = ScoringPool()
    started.start()
    yield started
    for _ in range(PIPES):
        started._pipes.get().close()
    for process in multiprocessing.active_children():
        process.join(30)
        assert process.exitcode == 0


def test_calls_run_elsewhere_and_outlive_a_failure_and_a_kill(scoring_pool):
    [first] = multiprocessing.active_children()
    with pytest.raises(ValueError, match="tone"):
        scoring_pool.call(int, "tone")
    assert scoring_pool.call(os.getpid) == first.pid
    scoring_pool.call(live_pitch.begin, "key", 1, False)
    assert (
        scoring_pool.call(live_pitch.add_chunk, "key", bytes(3200), True)[0]["f0_hz"] == [None] * 8
    )
    assert scoring_pool.thread_time() > time.thread_time()

    first.kill()
    first.join()
    assert scoring_pool.call(os.getpid) == os.getpid()
    assert scoring_pool.call(os.getpid) not in (first.pid, os.getpid())
    assert scoring_pool.call(live_pitch.add_chunk, "key", bytes(3200), True) is None


def test_an_abandoned_recording_is_forgotten(monkeypatch):
    live_pitch.begin("old", 1, False)
    live_pitch.begin("new", 1, False)
    assert live_pitch.add_chunk("old", bytes(2), True)
    monkeypatch.setattr(live_pitch, "FORGET_S", -1)
    live_pitch.begin("new", 1, False)
    assert live_pitch.add_chunk("old", bytes(2), True) is None
    assert live_pitch.add_chunk("new", bytes(2), True)
