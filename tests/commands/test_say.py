import pytest
from click.testing import CliRunner

from webapp.audio.decoding import decode
from webapp.cli import tonetrace
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score


def say(*arguments):
    return CliRunner().invoke(tonetrace, ["say", *map(str, arguments)])


@pytest.mark.parametrize("text", [["你好"], ["ni3", "hao3"], ["nǐhǎo", "--voice", "man", "--slow"]])
def test_it_writes_speech_that_the_scorer_accepts(text, tmp_path):
    result = say(*text, "--out", tmp_path / "hello.wav")
    assert result.output.endswith("ni2 hao3\n")
    assert score(decode(tmp_path / "hello.wav"), parse_target("你好")).accepted


def test_other_tones(tmp_path):
    say("妈", "--tones", "4", "--out", tmp_path / "ma.wav")
    assert score(decode(tmp_path / "ma.wav"), parse_target("妈")).syllables[0].heard == 4


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (["xq1"], "a.wav", "xq"),
        ([""], "a.wav", "Type a word"),
        (["你好"], "a.mp3", "must end in .wav"),
        (["你好"], "missing/a.wav", "No such file"),
        (["你好", "--tones", "1"], "a.wav", "each syllable"),
        (["你好", "--tones", "10"], "a.wav", "from 1 to 5"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(arguments, name, message, tmp_path):
    result = say(*arguments, "--out", tmp_path / name)
    assert result.exit_code
    assert message in result.output
    assert not (tmp_path / name).exists()
