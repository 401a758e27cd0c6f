"""The attempt record."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sqlalchemy import select

from tests.support.harness import in_a_room, silence, vowel
from webapp.audio.decoding import decode
from webapp.audio.flac import to_flac
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.drills.tables import Attempt
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import model_version
from webapp.storage.database import db

WORD = in_a_room(vowel(0.4, 180, 260), after_s=1)


@given(arrays("<i2", st.integers(1, 10_000)))
def test_flac_loses_nothing(values):
    pcm = values.tobytes()
    assert to_pcm(decode(BytesIO(to_flac(from_pcm(pcm))))) == pcm


def test_an_attempt_is_stored_with_its_target_its_model_and_the_judged_samples(app, client):
    outcome = client.sign_up("Mei").say(WORD, "你好").json
    stored = decode(BytesIO(client.get(f"/api/attempts/{outcome['id']}/audio").data))
    start = round(outcome["offset_s"] * 16000)
    assert len(stored) > 0.4 * 16000
    assert to_pcm(stored) == to_pcm(WORD[start : start + len(stored)])
    with app.app_context():
        [attempt] = db.session.scalars(select(Attempt))
        assert attempt.target.syllables == parse_target("你好").syllables
        assert attempt.model_version == model_version()


def test_a_guests_audio_is_not_stored(client):
    outcome = client.say(WORD).json
    assert client.get(f"/api/attempts/{outcome['id']}/audio").status_code == 404
    data = client.exported()
    assert (len(data["attempts.json"]), data["recordings.json"]) == (1, [])


def test_looking_around_stores_nothing(client):
    for path in ("/", "/today", "/progress", "/lists", "/account"):
        assert client.get(path).status_code == 200
    assert client.me() is None


def test_an_attempt_sent_twice_is_stored_once(client, clip):
    word, same = in_a_room(clip("ma2")), {"id": "a" * 32}
    first = client.say(word, **same).json
    assert first["profile"]["syllables"] == 1
    assert client.say(word, **same).json == first
    assert len(client.exported()["attempts.json"]) == 1


def test_a_new_guests_simultaneous_copies_are_stored_once(app, client):
    client.get("/guide")

    def send(_):
        tab = app.test_client()
        tab.set_cookie("tonetrace", client.get_cookie("tonetrace").value)
        return tab.say(WORD, id="b" * 32).status_code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(send, range(6))) == {200}
    assert len(client.exported()["attempts.json"]) == 1


def test_nobody_reads_another_persons_attempt(app, client):
    mine = client.sign_up("Mei").say(WORD).json["id"]
    other = app.test_client().sign_up("Root", "admin")
    assert other.get(f"/api/attempts/{mine}/audio").status_code == 404
    assert set(other.say(WORD, id=mine).json) == {"error"}
    assert other.exported()["attempts.json"] == []


def test_silence_leaves_the_voice_alone_and_forgetting_clears_it(client, clip):
    voice = client.say(in_a_room(clip("ma2"))).json["profile"]
    assert client.say(silence(1)).json["profile"] == voice == client.me()["voice"]
    assert client.say(in_a_room(clip("ma2"))).json["profile"]["syllables"] == 2
    client.delete("/api/voice")
    assert client.me()["voice"] is None
