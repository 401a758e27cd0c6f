"""The model's sound, and installing native voices from folders and from a local server."""

import base64
import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import unquote

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from sqlalchemy import func, select
from werkzeug.serving import make_server

from tests.support.browsing import assert_usable
from tests.support.harness import silence, vowel, wav
from webapp.audio import SAMPLE_RATE
from webapp.audio.pcm import from_pcm
from webapp.audio.pitch import to_semitones, track_pitch
from webapp.commands.voices import voices
from webapp.drills.tables import Attempt
from webapp.features.voices import installing, sources
from webapp.features.voices.installing import claim, install
from webapp.mandarin.target import parse_target
from webapp.messages import InputError
from webapp.scoring.scorer import score
from webapp.storage.database import db

SOUND = wav(vowel(0.3))


def run(*arguments):
    return CliRunner().invoke(voices, list(map(str, arguments)))


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def ask(client, text, **manner):
    query = {"prompt": json.dumps({"text": text, "reading": 0}), **manner}
    return client.get("/api/voices", query_string=query)


def hear(client, text, **manner):
    recording = ask(client, text, **manner).json["recording"]
    return recording | {"samples": from_pcm(base64.b64decode(recording["pcm"]))}


def pitch_st(recording):
    return np.nanmedian(to_semitones(track_pitch(recording["samples"]).f0_hz))


class Clock:
    """Time that passes only in sleep."""

    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A web copy of a tiny collection, which answers with whatever `.refusal(name)` gives."""
    names = [
        "syllabs/cmn-ba1",
        "syllabs/cmn-ma3",
        "syllabs/cmn-ma4",
        "hsk/cmn-鸦片",
        "hsk/cmn-妈妈",
    ]
    listed = {"hsk": "鸦片\n非_不可\n妈妈\n", "syllabs": "ma3\n_hm1\nba1\nma4\nma5\n"}
    files = {sources.INDEXES[folder]: text.encode() for folder, text in listed.items()}
    root = fill(tmp_path / "mirror", files | {f"64k/{name}.mp3": SOUND for name in names})

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            name = Path(unquote(self.path)).stem.removeprefix("cmn-")
            if self.path.endswith(".mp3"):
                server.asked.append(name)
            if not (refusal := server.refusal(name)):
                return super().do_GET()
            self.send_response(refusal[0])
            if len(refusal) > 1:
                self.send_header("Retry-After", refusal[1])
            return self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        server.root, server.asked, server.refusal = root, [], lambda _name: None
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(sources, "DEFAULT_ADDRESS", server.url)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def clock(monkeypatch):
    """One download at a time, on a clock that makes nobody wait."""
    clock = Clock()
    for module in (sources, installing):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(installing, "DOWNLOADS_AT_ONCE", 1)
    return clock


def test_only_listed_files_are_asked_for_and_the_commonest_first(mirror, clock):
    assert "Recordings installed: 5" in run("add").output
    assert sorted(mirror.asked) == ["ba1", "ma3", "ma4", "妈妈", "鸦片"]
    assert mirror.asked.index("妈妈") < mirror.asked.index("ma4") < mirror.asked.index("鸦片")


def test_a_copy_of_one_folder_is_asked_for_our_own_words(mirror, monkeypatch):
    shutil.rmtree(mirror.root / "lists")
    monkeypatch.setattr(sources, "SPELLINGS", {"ma"})
    tiny = SimpleNamespace(listed=lambda: ["妈妈", "爸爸"], everyday_words=list)
    monkeypatch.setattr(sources, "lexicon", tiny)
    assert "Recordings installed: 3" in run("add", f"{mirror.url}/64k").output


@pytest.mark.parametrize(
    ("refusal", "refused", "waited_s"),
    [
        ((429, "300"), 1, 300),
        ((403, "300"), 1, 300),
        ((503,), 3, 60 + 120 + 240),
        ((429, "?"), 3, 420),
    ],
)
def test_the_download_waits_as_the_server_says(mirror, clock, refusal, refused, waited_s):
    mirror.refusal = lambda _name: len(mirror.asked) > 2 and clock.now < 300 and refusal
    assert "Recordings installed: 5" in run("add").output
    assert (len(mirror.asked), clock.now) == (5 + refused, waited_s)


@pytest.mark.parametrize("refusal", [(429,), (429, "86400")])
def test_a_server_that_never_relents_is_given_up_on(mirror, clock, refusal):
    mirror.refusal = lambda _name: refusal
    assert "keeps asking for a pause" in run("add").output
    assert "(unfinished)" in run("list").output


def test_a_download_that_fails_carries_on_from_where_it_stopped(mirror):
    mirror.refusal = lambda name: name == "鸦片" and (403,)
    failed = run("add")
    assert failed.exit_code == 1
    assert "cmn-鸦片.mp3 could not be fetched (403)" in failed.output
    assert "4 recordings (unfinished)" in run("list").output

    mirror.refusal = lambda _name: None
    mirror.asked.clear()
    finished = run("add", mirror.url + "/")
    assert "Recordings installed: 5" in finished.output
    assert "Yue Tan" in finished.output
    assert "5/5" in finished.output
    assert mirror.asked == ["鸦片"]


def test_a_second_run_takes_over_from_one_that_is_stuck(app, tmp_path):
    folder = fill(tmp_path / "voice", {"ma1.wav": SOUND, "ma2.wav": SOUND})
    source = sources.open_source(str(folder))

    def run_again(voice):
        assert "Recordings installed: 2" in run("add", folder).output

    with app.app_context(), pytest.raises(InputError, match="Someone else"):
        install(claim(source), source, run_again)
    assert "2 recordings;" in run("list").output


def test_a_source_with_nothing_in_it_is_named(mirror, tmp_path):
    assert "No usable recordings" in run("add", mirror.url + "/24k-abr").output
    assert "no folder" in run("add", tmp_path / "missing").output
    assert "no recordings named like" in run("add", fill(tmp_path / "a", {"x.txt": b""})).output


def test_a_folder_is_read_as_people_name_files_and_can_be_removed(tmp_path):
    names = ["媽媽.WAV", "deep/Ma\u030c.wav", "ni3 hao3.m4a", "._ma1.wav", "holiday.wav"]
    folder = fill(tmp_path / "Ms Lin", dict.fromkeys(names, SOUND) | {"ba1.mp3": b"not audio"})
    assert set(sources.open_source(str(folder)).list_files()) == {"妈妈", "ma3", "ni3hao3", "ba1"}
    output = run("add", folder).output
    assert "Recordings installed: 3" in output
    assert "too long: ba1" in output
    fill(folder, {"ba1.mp3": SOUND})
    assert "Recordings installed: 4" in run("add", folder).output
    assert "Recordings removed: 4" in run("remove", folder).output
    assert "No voices" in run("list").output


def test_a_recording_is_a_model_only_for_a_reading_that_it_passes(client, clip, tmp_path):
    files = {"ma4.wav": "ma4", "ma2.wav": "ma4", "飞机.wav": "fei1 ji1", "行.wav": "xing2"}
    folder = fill(tmp_path / "voice", {name: wav(clip(said)) for name, said in files.items()})
    assert hear(client, "骂")["kind"] == "built-in"
    run("add", folder, "--credit", "A speaker")
    for text in ("骂", "ma4", "飞机", "飛機"):
        assert hear(client, text)["credit"] == "A speaker"
    for text in ("ma2", "飞机 fei1 ji4", "行 hang2"):
        assert hear(client, text)["kind"] == "built-in"

    normal, slow = (hear(client, "骂", speed=speed) for speed in ("normal", "slow"))
    assert len(slow["samples"]) > 1.4 * len(normal["samples"])
    assert pitch_st(slow) == pytest.approx(pitch_st(normal), abs=0.3)
    for heard in (normal, slow):
        [(start_s, end_s)] = heard["times_s"]
        assert 0 <= start_s < 0.3 < end_s <= len(heard["samples"]) / SAMPLE_RATE + 0.02


def test_the_built_in_voice_says_the_line_that_the_chart_draws(client):
    text = "你的名字是什么"
    normal, slow = hear(client, text), hear(client, text, speed="slow")
    assert normal["kind"] == "built-in"
    assert score(normal["samples"], parse_target(text)).accepted
    drawn = client.get("/api/readings", query_string={"text": text}).json["prompts"][0]["melody"]
    delays_s = np.array(normal["times_s"])[:, 1] - [contour["end_s"] for contour in drawn]
    assert np.ptp(delays_s) < 0.005
    assert len(slow["samples"]) > 1.2 * len(normal["samples"])
    assert pitch_st(slow) == pytest.approx(pitch_st(normal), abs=1)


def test_the_built_in_voice_keeps_to_a_human_range(client):
    low, usual, high = (
        pitch_st(hear(client, "ma1", centre_st=centre_st)) for centre_st in (-900, 15, 900)
    )
    assert (usual - low, high - usual) == pytest.approx((11, 6.5), abs=0.5)
    assert ask(client, "ma1", span_st="nan").status_code == 400


def test_a_correction_stores_nothing_and_refuses_silence(app, client, clip):
    def correct(samples, prompt='{"text": "ma4", "reading": 0}'):
        form = {"prompt": prompt, "audio": (BytesIO(wav(samples)), "audio")}
        return client.post("/api/corrections", data=form)

    assert correct(clip("ma2")).json["pcm"]
    assert "too unclear" in correct(silence(1)).json["error"]
    assert correct(silence(1), "{").status_code == 400
    with app.app_context():
        assert db.session.scalar(select(func.count(Attempt.id))) == 0


def test_only_an_administrator_installs(app, client, mirror):
    app.config["VOICES_ADDRESS"] = mirror.url
    client.sign_up("Teacher", "teacher")
    assert client.post("/voices").status_code == 403
    assert client.get("/api/voices/progress").status_code == 403
    assert not mirror.asked


@pytest.mark.browser
@pytest.mark.learner
def test_the_administrators_button_installs_a_voice_for_learners(
    app, client, mirror, new_page, clip, tmp_path
):
    fill(tmp_path / "mirror", {"64k/syllabs/cmn-ma4.mp3": wav(clip("ma4"))})
    app.config["VOICES_ADDRESS"] = mirror.url
    site = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=site.serve_forever, daemon=True).start()
    try:
        page = new_page(base_url=(url := f"http://127.0.0.1:{site.port}"))
        cookie = client.sign_up("Admin", "admin").get_cookie("tonetrace")
        page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": url}])
        page.goto("/settings")
        page.get_by_role("link", name="Native voices").click()
        page.get_by_role("button", name="Install native voices").click()
        expect(page.get_by_text("Recordings installed: 5")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        assert_usable(page)
        page.goto("/?text=骂")
        expect(page.locator("[data-part=source]")).to_contain_text("a native speaker, Yue Tan")
    finally:
        site.shutdown()
