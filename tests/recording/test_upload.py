import base64
import json
import tempfile
from io import BytesIO

import numpy as np
import pytest

from tests.support.harness import in_a_room, new_attempt, silence, vowel, wav
from webapp.audio.pcm import to_pcm
from webapp.web import uploads

ATTEMPT = {"id": "0" * 32, "prompt": {"text": "ma2", "reading": 0}}


def upload(client, audio, form=None, **attempt):
    fields = {"attempt": json.dumps(new_attempt(**attempt)), "audio": (BytesIO(audio), "audio")}
    return client.post("/api/attempts", data=fields | (form or {}))


def test_an_upload_is_judged_and_handed_back(client, clip):
    samples = in_a_room(clip("ma2"))
    outcome = upload(client, wav(samples)).json
    assert [syllable["heard"] for syllable in outcome["syllables"]] == [2]
    assert base64.b64decode(outcome["pcm"]) == to_pcm(samples)


def test_only_a_live_recording_can_be_cut_off(client, clip):
    samples = clip("ma2")
    cut = wav(in_a_room(samples[: abs(samples).argmax() + 800], after_s=0))
    assert upload(client, cut, {"live": "1"}).json["problem"] == "cut_off"
    assert upload(client, cut).json["problem"] != "cut_off"


def test_distant_talk_before_a_live_word_is_left_out(client, clip):
    talk = [0.03 * clip(pinyin) for pinyin in ("fei1 ji1", "ma1 ma5") * 2]
    samples = in_a_room(np.concatenate([*talk, clip("ma2")]), after_s=0.7)
    outcome = upload(client, wav(samples), {"live": "1"}).json
    assert [syllable["verdict"] for syllable in outcome["syllables"]] == ["correct"]
    assert outcome["offset_s"] > 4


@pytest.mark.parametrize(
    ("audio", "cause"),
    [(b"not audio" * 99, "audio"), (wav(silence(31)), "30"), (bytes(26_000_000), "25 MB")],
    ids=["corrupt", "long", "large"],
)
def test_a_bad_file_is_explained(client, audio, cause):
    response = upload(client, audio)
    assert response.status_code == 422
    assert cause in response.json["error"]


@pytest.mark.parametrize(
    "attempt",
    [
        "{",
        "[" * 5000,
        "null",
        json.dumps(ATTEMPT | {"id": "../x"}),
        json.dumps(ATTEMPT | {"prompt": {"text": "ma1", "reading": -1}}),
        json.dumps(ATTEMPT | {"prompt": {"set": "four-tones", "item": 99}}),
    ],
    ids=range(6),
)
def test_a_malformed_attempt_is_refused(client, attempt):
    response = upload(client, wav(vowel(0.3)), {"attempt": attempt})
    assert response.status_code in (400, 422)
    assert "did not understand" in response.json["error"]


def test_a_large_upload_never_touches_the_disk(client, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    parts = {"attempt": json.dumps(ATTEMPT).encode(), 'audio"; filename="a': wav(silence(25))}
    # Built by hand, because the test client would itself spool a body of this size.
    body = b"".join(
        f'--X\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n'.encode() + data + b"\r\n"
        for name, data in parts.items()
    )
    response = client.post(
        "/api/attempts", data=body + b"--X--", content_type="multipart/form-data; boundary=X"
    )
    assert response.json["status"] == "unscorable"


def test_large_uploads_take_turns_and_small_ones_pass(client, monkeypatch):
    monkeypatch.setattr(uploads, "QUEUE_S", 0)
    turns = client.application.extensions["large_uploads"]
    for _ in range(uploads.LARGE_UPLOADS_AT_ONCE):
        assert upload(client, bytes(2_000_000)).status_code == 422
        assert turns.acquire(blocking=False)
    assert upload(client, bytes(2_000_000)).status_code == 503
    assert upload(client, wav(silence(1))).status_code == 200
