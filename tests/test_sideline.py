import multiprocessing

import pytest

from webapp.demo.voice import spoken
from webapp.mandarin.target import parse_target
from webapp.scoring import scorer
from webapp.scoring.sideline import Sideline
from webapp.scoring.voice import VoiceProfile

TARGET = parse_target("dong1 xi5")
OPTIONS = {"profile": VoiceProfile(10, 9, 30), "live": True}


@pytest.fixture
def sideline():
    started = Sideline()
    started.start()
    yield started
    started._pipe.close()
    for process in multiprocessing.active_children():
        process.join(30)
        assert process.exitcode == 0


def test_it_scores_alike_and_survives_a_failure_and_a_kill(sideline, monkeypatch):
    samples = spoken(TARGET)
    expected = scorer.score(samples, TARGET, **OPTIONS)
    with pytest.raises(TypeError):
        sideline.score(None, TARGET, **OPTIONS)

    [process] = multiprocessing.active_children()
    process.kill()
    process.join()
    assert sideline.score(samples, TARGET, **OPTIONS) == expected

    monkeypatch.delattr(scorer, "score")  # Only the new process can do it now.
    result = sideline.score(samples, TARGET, **OPTIONS)
    assert [s.verdict for s in result.syllables] == [s.verdict for s in expected.syllables]
    assert vars(result.scale) == pytest.approx(vars(expected.scale), abs=1e-3)
