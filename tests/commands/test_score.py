"""`tonetrace score`, around a stand-in scorer whose answers the tests control."""

import json
import sys
import wave
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

import webapp.scoring
from webapp.cli import tonetrace
from webapp.commands.score.trial_list import read_trials
from webapp.scoring.result import Contour, Result, SyllableResult
from webapp.scoring.voice import VoiceProfile


def hears_tone_1(samples, target, *, profile, method):
    """Takes a recording's level for its speaker's pitch, and reports the profile as advice."""
    level = round(float(samples.max()) * 100)
    if not level:
        return Result("unscorable", "silent", "Nothing was heard.")
    syllables = []
    for i, syllable in enumerate(target.syllables):
        contour = Contour(i / 2, i / 2 + 0.4, (5.0, 4.9, None, 4.8, 4.9))
        verdict = "correct" if 1 in syllable.accepted else "wrong"
        place = (i / 2, i / 2 + 0.5, 0.9, None, contour, contour)
        syllables.append(SyllableResult(syllable.pinyin, syllable.expected, 1, verdict, *place))
    advice = f"{method} {profile.centre_st if profile else None}"
    voice = VoiceProfile(level, syllables=len(syllables))
    return Result("scored", syllables=tuple(syllables), advice=advice, voice=voice)


@pytest.fixture(autouse=True)
def _recordings_and_scorer(tmp_path, monkeypatch):
    scorer = SimpleNamespace(score=hears_tone_1, METHODS=("usual", "other"), DEFAULT_METHOD="usual")
    monkeypatch.setitem(sys.modules, "webapp.scoring.scorer", scorer)
    monkeypatch.setattr(webapp.scoring, "scorer", scorer, raising=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips").mkdir()
    for level in (0, 10, 20, 30):
        with wave.open(f"clips/{level}.wav", "wb") as writer:
            writer.setparams((1, 2, 16_000, 0, "NONE", ""))
            writer.writeframes(np.full(1600, level * 327.68).astype("<i2").tobytes())


def run(*arguments):
    return CliRunner().invoke(tonetrace, ["score", *arguments], catch_exceptions=False)


def run_list(*rows, options=("--json",)):
    text = "\n".join(["path\tpinyin\tspeaker\thanzi\tnotes", *rows])
    Path("clips/trials.tsv").write_text(text, encoding="utf-8")
    return run("--list", "clips/trials.tsv", *options)


def lines(result):
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("target", [["dong1 xi5"], ["dong1", "xi5"], ["dōngxi"], ["东西"]])
def test_one_recording_for_people(target):
    result = run("clips/10.wav", *target)
    assert result.exit_code == 0
    *_, first, second, advice = (" ".join(line.split()) for line in result.stdout.splitlines())
    assert first == "dōng ✓ correct expected tone 1 heard tone 1 0.00–0.50 s"
    assert second == "xi ✗ wrong expected neutral heard tone 1 0.50–1.00 s"
    assert advice == "usual None"


def test_json_follows_the_contract():
    (line,) = lines(run("clips/10.wav", "ni3 hao3", "--json", "--method", "other"))
    assert line.items() >= {"path": "clips/10.wav", "status": "scored", "reason": None}.items()
    contract = {"pinyin": "ni3", "expected": 2, "heard": 1, "verdict": "wrong", "end": 0.5}
    assert line["syllables"][0].items() >= contract.items()
    assert line["advice"] == "other None"


def test_other_readings_are_named_and_can_be_chosen():
    assert 'also be dōng xī: to choose, add the pinyin, as in "东西 dong1 xi1"' in (
        run("clips/10.wav", "东西").stderr
    )
    chosen = run("clips/10.wav", "东西 dong1 xi1")
    assert ("wrong" in chosen.stdout, chosen.stderr) == (False, "")


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        ("clips/0.wav ma1", 0, "Unscorable: Nothing was heard."),
        ("clips/0.wav ma1 --plot out.png", 1, "out.png was not written"),
        ("clips/10.wav ma1 --plot nowhere/out.png", 1, "cannot be written"),
        ("missing.wav ma1", 1, "There is no file at missing.wav"),
        ("missing.wav ma1 --json", 1, '"status": "error"'),
        ("clips/10.wav bong1", 1, "“bong1” is not a Mandarin syllable"),
        ("clips/10.wav", 2, "Give a recording and a target"),
        ("clips/10.wav ma1 --method best", 2, "Choose from usual, other"),
        ("clips/10.wav ma1 --plot clips/10.wav", 2, "must end in .png or .svg"),
        ("clips/10.wav ma1 --list clips/10.wav", 2, "--list cannot go with"),
    ],
)
def test_exit_codes(arguments, exit_code, message):
    result = run(*arguments.split())
    assert (result.exit_code, message in result.output) == (exit_code, True), result.output


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(("name", "signature"), [("out.png", b"\x89PNG"), ("out.SVG", b"<?xml")])
def test_plots_lack_no_glyph(tmp_path, name, signature):
    assert run("clips/10.wav", "妈妈的绿旅行包", "--plot", name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(signature)


def test_bad_rows_do_not_stop_a_list(tmp_path):
    absolute = tmp_path / "clips" / "20.wav"
    rows = {
        "gone.wav\tma1": "error",
        "10.wav\tbong1": "error",
        "0.wav\tma1": "unscorable",
        "trials.tsv\tma1": "error",
        "\tma1": "error",
        "a\0b\tma1": "error",
        "10.wav": "error",
        "10.wav\tma1\t\t\t\tma2": "error",
        '10.wav\tma1\t\t\t"unclosed': "scored",
        "10.wav\t\t\t妈": "scored",
        f"{absolute}\tma1": "scored",
    }
    found = lines(run_list(*rows))
    assert [line["path"] for line in found] == [row.split("\t")[0] for row in rows]
    assert [line["status"] for line in found] == list(rows.values())
    assert all(bool(line["reason"]) == (line["status"] != "scored") for line in found)
    assert run_list(*rows, options=()).stdout.endswith("3 scored, 1 unscorable, 7 error\n")


def test_a_speakers_rows_share_a_profile_in_any_order():
    rows = ["10.wav\tma1\tA", "20.wav\tma1\tB", "0.wav\tma1\tA", "20.wav\tma1\t", "30.wav\tma1\tA"]
    found = lines(run_list(*rows))
    profiles = [line["advice"] for line in found]
    assert profiles == ["usual 20.0", "usual None", None, "usual None", "usual 20.0"]
    assert lines(run_list(*reversed(rows))) == found[::-1]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("path\tpinyin\thanzi\na.wav\tnǐ hǎo\t你好\n", "utf-8"),
        ("Path,Pinyin,Hanzi\r\na.wav,nǐ hǎo,你好\r\n,,\r\n", "utf-8-sig"),
        ("hanzi\tpath\tpinyin\r\n你好\ta.wav\tnǐ hǎo\r\n", "utf-16"),
        (
            'Week 3\n\n"path";"pinyin";"hanzi";"note"\n"a.wav";"nǐ hǎo ";"你好";"two\nlines"',
            "utf-8",
        ),
        ("path\tspeaker\tpinyin\thanzi\ra.wav\t\tnǐ hǎo\t你好\r", "utf-8"),
    ],
)
def test_lists_as_people_save_them(tmp_path, text, encoding):
    (tmp_path / "list").write_bytes(text.encode(encoding))
    (trial,) = read_trials(tmp_path / "list")
    assert (trial.file(), trial.pinyin, trial.hanzi) == (tmp_path / "a.wav", "nǐ hǎo", "你好")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "needs a header"),
        (b"a.wav\tma1\n", "needs a header"),
        (b"path\tpinyin\tpinyin\n", "two “pinyin” columns"),
        ("path\tpinyin\na.wav\t你好\n".encode("gbk"), "Line 2 of the list is not UTF-8"),
    ],
)
def test_an_unusable_list_names_the_cause(tmp_path, data, message):
    (tmp_path / "list").write_bytes(data)
    result = run("--list", "list")
    assert (result.exit_code, message in result.stderr) == (1, True)
