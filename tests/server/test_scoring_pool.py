"""The scoring service: what goes through it, and what happens when a process is lost."""

import os
import signal
import sys
import time

import psutil
import pytest

from tests.support.harness import new_attempt, running_server
from tests.support.remote import WORD, Remote, worker_of
from tests.support.services import eventually
from webapp.audio.pcm import to_pcm
from webapp.features.clinic.utterances import has_more_than, utterances
from webapp.features.games.judging import judge_sound, judge_word
from webapp.mandarin.pictures import picture_words
from webapp.mandarin.target import parse_target
from webapp.messages import InputError
from webapp.scoring.features import Sound
from webapp.server.capacity import BusyError
from webapp.server.scoring_pool import TRIES, scoring_pool

IMPORTED = "list(__import__('sys').modules)"


def scorers_of(server):
    """They are the children of the worker's fork server."""
    helpers = psutil.Process(worker_of(server)).children()
    return [scorer for helper in helpers for scorer in helper.children()]


@pytest.fixture(scope="module")
def pool():
    scoring_pool.start(1)
    yield scoring_pool
    scoring_pool.stop()


def test_calls_run_elsewhere_and_their_errors_come_back(pool):
    with pytest.raises(RuntimeError, match="logged"):
        pool.call(int, "tone")
    with pytest.raises(InputError, match="xong") as refusal:
        pool.call(parse_target, "xong1")
    assert "xong" not in refusal.value.template
    assert pool.call(os.getpid) == pool.processes[0].process.pid
    assert pool.thread_time() > time.thread_time()


def test_no_caller_scores_in_the_web_worker(pool, client, monkeypatch):
    monkeypatch.delattr(Sound, "of")
    assert client.say(WORD).json["status"]
    assert judge_word(next(iter(picture_words().values())), WORD, None).stars
    assert judge_sound("up", WORD, None).stars
    assert len(utterances(WORD)) == 1
    assert not has_more_than(1, WORD)
    assert not {"flask", "sqlalchemy", "opencc", "rjieba"} & set(pool.call(eval, IMPORTED))


def test_the_encoder_is_ready_in_each_scoring_process_and_in_no_other():
    def has_encoder(pid):
        return any("onnxruntime" in each.path for each in psutil.Process(pid).memory_maps())

    with running_server(settings={"TONETRACE_SCORING_PROCESSES": "2"}) as server:
        assert [has_encoder(each.pid) for each in scorers_of(server)] == [True, True]
        learner = Remote(server.url).register("Learner 01")
        assert learner.say(new_attempt())["status"] == "scored"
        assert learner.upload(new_attempt()).json()["status"] == "scored"
        assert not has_encoder(worker_of(server))


def test_a_process_is_replaced_when_its_fork_server_has_hung_too(pool):
    pool.call(abs, -1)
    hung = pool.processes[0].process
    hung.parent().suspend()
    hung.suspend()
    assert pool.call(os.getpid) != hung.pid


def test_a_call_that_ends_every_process_is_given_up(pool):
    before = pool.replaced
    with pytest.raises(BusyError):
        pool.call(sys.exit, 3)
    assert pool.replaced == before + TRIES
    assert pool.call(abs, -1) == 1


@pytest.mark.parametrize(
    ("fault", "logged"), [(signal.SIGSTOP, "hung"), (signal.SIGKILL, "ended with exit code -9")]
)
def test_a_process_lost_in_the_middle_of_a_word_is_replaced(fault, logged, tmp_path):
    path, settings = tmp_path / "log", {"TONETRACE_SCORING_PROCESSES": "1"}
    with path.open("w") as log, running_server(settings=settings, stderr=log) as server:
        learner, attempt = Remote(server.url).register("Learner 01"), new_attempt()
        [scorer] = scorers_of(server)
        with learner.socket() as socket:
            socket.ask("start", attempt)
            traced = []
            for offset in range(0, len(WORD), 1600):
                if offset == 8000:
                    scorer.send_signal(fault)
                    eventually(lambda: learner.health()["scoring"] == "down")
                traced += socket.ask("audio", offset, to_pcm(WORD[offset : offset + 1600]))["f0_hz"]
            outcome = socket.ask("finish")
        assert len(traced) == len(WORD) // 160 - 2
        undisturbed = Remote(server.url).register("Learner 02").say(new_attempt())
        assert (outcome["id"], outcome["syllables"]) == (attempt["id"], undisturbed["syllables"])
        eventually(lambda: learner.health()["scoring"] == "up")
        assert learner.health()["scoring_processes_replaced"] == 1
        assert not scorer.is_running()
    assert f"Scoring process {scorer.pid} {logged}." in path.read_text()
