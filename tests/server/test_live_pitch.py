"""A live recording is measured in its last pause, and its verdict uses those measures."""

import pytest

from tests.support.harness import in_a_room
from tests.support.voice import TONES, said, spoken, syllable
from webapp.audio import SAMPLE_RATE
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.mandarin.target import parse_target
from webapp.scoring import measures
from webapp.scoring.scorer import score
from webapp.server import live_pitch

CHUNK_BYTES = 3200


@pytest.fixture(params=["da1 da4", "ma2"])
def target(request):
    return parse_target(request.param)


def followed(speech, target):
    """What is left to judge, and how long after the speech the recording stopped."""
    pcm = to_pcm(in_a_room(speech, before_s=0.6))
    live_pitch.begin(0, target.spellings, False, b"", pcm[:CHUNK_BYTES])
    for start in range(CHUNK_BYTES, len(pcm), CHUNK_BYTES):
        heard = live_pitch.add_chunk(0, start, pcm[start : start + CHUNK_BYTES])
        if heard.finished:
            samples = from_pcm(pcm[: start + CHUNK_BYTES])
            return samples[heard.utterance], (len(samples) - len(speech)) / SAMPLE_RATE - 0.6
    pytest.fail("The recording never stopped.")


@pytest.fixture
def utterance(target):
    return followed(spoken(target), target)[0]


@pytest.mark.parametrize("text", ["语言", "妈妈", "我也有一个阿姨", "你的名字是什么"])
def test_it_stops_soon_after_the_last_syllable_and_waits_before_it(text):
    target = parse_target(text)
    assert followed(spoken(target), target)[1] < 1.1
    assert followed(spoken(parse_target(text[:-1])), target)[1] > 1.5


def test_the_verdict_is_the_same_without_measuring_again(target, utterance, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(measures.Sound, "of")
        early = score(utterance, target, live=True)
    measures._ahead.clear()
    assert early.accepted
    assert early == score(utterance, target, live=True)


def test_a_corrected_octave_is_measured_afresh(target, utterance):
    as_heard = score(utterance, target)
    raised = score(utterance, target, octaves=[(0, 9, 1)])
    assert raised.voice.centre_st == pytest.approx(as_heard.voice.centre_st + 12, abs=1)


def test_a_process_that_takes_a_recording_over_hears_the_same():
    pcm = to_pcm(in_a_room(said(syllable(TONES[1]), syllable(TONES[4]))))
    chunks = [pcm[start : start + CHUNK_BYTES] for start in range(0, 10 * CHUNK_BYTES, CHUNK_BYTES)]
    live_pitch.begin(1, ("da", "da"), False, b"", chunks[0])
    for count in range(1, len(chunks)):
        heard = live_pitch.add_chunk(1, count * CHUNK_BYTES, chunks[count])
    assert any(heard.f0_hz)
    assert live_pitch.add_chunk(1, CHUNK_BYTES, chunks[1]) is None
    assert live_pitch.add_chunk(2, 9 * CHUNK_BYTES, chunks[-1]) is None
    assert live_pitch.begin(2, ("da", "da"), False, b"".join(chunks[:-1]), chunks[-1]) == heard
