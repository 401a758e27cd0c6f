"""A live recording is measured in its last pause, and its verdict uses those measures."""

import pytest

from tests.support.harness import in_a_room
from tests.support.voice import TONES, said, syllable
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.mandarin.target import parse_target
from webapp.scoring import measures
from webapp.scoring.scorer import score
from webapp.server import live_pitch

TARGET = parse_target("da1 da4")
CHUNK_BYTES = 3200


@pytest.fixture
def utterance():
    """What is left to judge, once a word has been followed to its end."""
    pcm = to_pcm(in_a_room(said(syllable(TONES[1]), syllable(TONES[4]))))
    live_pitch.begin("socket", 2, brisk=False)
    for end in range(CHUNK_BYTES, len(pcm), CHUNK_BYTES):
        progress, part = live_pitch.add_chunk(
            "socket", pcm[end - CHUNK_BYTES : end], shows_pitch=True
        )
        if progress["finished"]:
            return from_pcm(pcm[:end])[part]
    pytest.fail("The recording never stopped.")


def test_the_verdict_is_the_same_without_measuring_again(utterance, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(measures.Sound, "of")
        early = score(utterance, TARGET, live=True)
    measures._ahead.clear()
    assert early.accepted
    assert early == score(utterance, TARGET, live=True)


def test_a_corrected_octave_is_measured_afresh(utterance):
    as_heard = score(utterance, TARGET)
    raised = score(utterance, TARGET, octaves=[(0, 9, 1)])
    assert raised.voice.centre_st == pytest.approx(as_heard.voice.centre_st + 12, abs=1)
