import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.praat import praat_f0_hz
from webapp.audio import SAMPLE_RATE
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import to_semitones, track_pitch
from webapp.mandarin.pinyin import SPELLINGS
from webapp.mandarin.target import parse_target
from webapp.scoring.melody import target_melody
from webapp.scoring.scorer import score
from webapp.scoring.store import installed_models
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken
from webapp.synthesis.speech import MAN, SLOW, VOICES, WOMAN, speak

PHRASE = parse_target("你的名字是什么")
UNUSUAL = ["dianr", "shir", "huir", "jinr", "kongr", "yur", "ng", "n", "m", "hm", "hng"]


def pitch_errors_st(speech, voice, f0_hz):
    """How far the middle of each rime is from the melody; NaN where it has no pitch."""
    times_s = speech.melody.point_times_s[:, 3:-2]
    rows = (times_s / HOP_S).round().astype(int)
    return to_semitones(f0_hz[rows]) - voice.semitones(speech.melody.levels_at(rows * HOP_S))


@pytest.mark.parametrize("pace", [1, SLOW])
@pytest.mark.parametrize("name", VOICES)
def test_praat_hears_the_melody_in_every_range(name, pace):
    speech = speak(PHRASE, voice=VOICES[name], pace=pace)
    errors_st = pitch_errors_st(speech, VOICES[name], praat_f0_hz(speech.samples))
    assert np.abs(errors_st).max() < 0.5


def test_the_melody_is_the_one_that_the_chart_draws():
    said, drawn = speak(PHRASE).melody.contours(), target_melody(PHRASE)
    assert [each.levels for each in said] == [each.levels for each in drawn]
    delays_s = [a.end_s - b.end_s for a, b in zip(said, drawn, strict=True)]
    assert delays_s == pytest.approx([said[0].start_s] * len(said), abs=0.002)


def test_every_syllable_is_said_with_its_pitch():
    spellings = [*sorted(SPELLINGS), *UNUSUAL]
    for first in range(0, len(spellings), 20):
        some = spellings[first : first + 20]
        target = parse_target(" ".join(f"{spelling}1" for spelling in some))
        speech = speak(target, [1 + (first + index) % 5 for index in range(len(some))])
        errors_st = pitch_errors_st(speech, WOMAN, track_pitch(speech.samples).f0_hz)
        right = (np.abs(errors_st) < 1).mean(1) > 0.6
        assert right.all(), np.array(some)[~right]


@pytest.mark.parametrize("name", VOICES)
@pytest.mark.parametrize("text", ["妈", "麻", "马", "骂", "你好", "谢谢", "一点儿", "我是学生"])
def test_the_scorer_accepts_it(text, name):
    target = parse_target(text)
    assert score(speak(target, voice=VOICES[name]).samples, target).accepted


def test_other_tones_can_be_said_in_place_of_the_right_ones():
    target = parse_target("老师")
    result = score(speak(target, [4, 2]).samples, target)
    assert [(s.heard, s.verdict) for s in result.syllables] == [(4, "wrong"), (2, "wrong")]


def test_the_times_are_where_the_scorer_finds_the_syllables():
    speech = speak(PHRASE)
    found = [(s.start_s, s.end_s) for s in score(speech.samples, PHRASE).syllables]
    assert np.abs(np.subtract(found, speech.times_s)).max() < 0.1


def test_punctuation_is_a_silence():
    speech = speak(parse_target("好，谢谢"))
    middle = round((speech.times_s[0][1] + speech.times_s[1][0]) / 2 * SAMPLE_RATE)
    assert not speech.samples[middle - 500 : middle + 500].any()


def test_a_man_has_lower_formants_as_well_as_a_lower_pitch():
    def hiss_hz(voice):
        speech = speak(parse_target("sha1"), voice=voice)
        start, end = (speech.melody.times_s[0, :2] * SAMPLE_RATE).astype(int)
        power = np.abs(np.fft.rfft(speech.samples[start : end - 500])) ** 2
        return np.average(np.linspace(0, SAMPLE_RATE / 2, len(power)), weights=power)

    assert 0.8 < hiss_hz(MAN) / hiss_hz(WOMAN) < 0.95


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*sorted(SPELLINGS), *UNUSUAL]),
            st.integers(1, 5),
            st.sampled_from(["", ","]),
        ),
        min_size=1,
        max_size=5,
    ),
    st.floats(-4, 26),
    st.floats(0.4, 1.5),
)
def test_any_target_gives_sound_that_starts_and_ends_in_silence(syllables, centre_st, pace):
    target = parse_target(" ".join("".join(map(str, each)) for each in syllables))
    speech = speak(target, voice=VoiceProfile(centre_st), pace=pace)
    assert speech.samples.dtype == np.float32
    assert 0.1 < np.abs(speech.samples).max() < 1
    assert np.abs(speech.samples[[0, -1]]).max() < 1e-4
    times_s = [0, *np.ravel(speech.times_s), len(speech.samples) / SAMPLE_RATE]
    assert times_s == sorted(times_s)


@pytest.mark.parametrize("options", [{"tones": [1]}, {"tones": [0, 1]}, {"pace": 0}, {"pace": 9}])
def test_impossible_requests_are_refused(options):
    with pytest.raises(ValueError, match=r"tone from 1 to 5|pace must be"):
        speak(parse_target("ni3 hao3"), **options)


def test_a_simulated_recording_differs_only_by_its_seed():
    assert np.array_equal(spoken(PHRASE, seed=1), spoken(PHRASE, seed=1))
    assert len(spoken(PHRASE, seed=1)) != len(spoken(PHRASE, seed=2))


def test_the_voice_is_under_ten_megabytes():
    files = [installed_models().folder / f"{name}.npz" for name in ("voice", "phrasing")]
    assert sum(file.stat().st_size for file in files) < 10e6
