import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.harness import whispered
from tests.support.praat import praat_f0_hz
from tests.support.voice import TONES, said, syllable
from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.audio.pitch import HOP_S, to_semitones
from webapp.mandarin.pinyin import FULL_TONES
from webapp.mandarin.target import parse_target
from webapp.scoring.correction import corrected
from webapp.scoring.melody import target_melody
from webapp.scoring.scorer import score
from webapp.scoring.voice import MIN_SPAN_ST, VoiceProfile
from webapp.training.corpus import read_corpus

HIGH = syllable(TONES[1], 0.3)
LIGHT = syllable((3, 1.5), 0.13, 0.4)


def judged(samples, pinyin, citation="", **options):
    return score(samples, parse_target(pinyin, citation=citation), **options)


def verdicts(result):
    return [s.verdict for s in result.syllables]


def words_of(corpus, speaker, count):
    clips = read_corpus(corpus / "manifest.tsv").split("train")
    words = [c for c in clips if c.speaker == speaker and len(c.tones) == 2]
    return [c for c in words if set(c.tones) <= set(FULL_TONES)][::40][:count]


@pytest.mark.parametrize("centre_st", [-1, 9, 22])
@pytest.mark.parametrize("tone", TONES)
def test_a_tone_passes_as_itself_and_as_no_other(tone, centre_st):
    samples = said(syllable(TONES[tone], 0.5 if tone == 3 else 0.33, voice=VoiceProfile(centre_st)))
    for asked in TONES:
        result = judged(samples, f"da{asked}")
        assert result.syllables[0].heard == tone
        assert verdicts(result) == ["correct" if asked == tone else "wrong"]
        assert (result.advice is None) == (asked == tone)


@pytest.mark.parametrize(
    ("second", "verdict", "advice"),
    [
        (LIGHT, "correct", None),
        (syllable(TONES[1], 0.36), "wrong", "full tone"),
        (syllable((3.2, 2.4, 1.6), 0.42, 0.5), "faulty", "Too long"),
        (syllable((5.2, 4.2), 0.13, 0.5), "faulty", "too high"),
    ],
)
def test_the_three_marks_of_a_neutral_tone(second, verdict, advice):
    result = judged(said(HIGH, second), "da1 da5", "da1 da1")
    assert verdicts(result) == ["correct", verdict]
    assert advice in str(result.advice) if advice else result.advice is None


def test_a_neutral_tone_does_not_pass_for_a_full_one():
    result = judged(said(HIGH, LIGHT), "da1 da1")
    assert (result.syllables[1].heard, result.syllables[1].verdict) == (5, "wrong")
    assert "full length" in str(result.advice)


def test_third_tone_sandhi_is_required():
    low, rising = syllable((2.3, 1, 1), 0.28), syllable(TONES[2], 0.28)
    dipping = syllable(TONES[3], 0.48)
    assert verdicts(judged(said(rising, dipping), "da3 da3")) == ["correct", "correct"]
    assert verdicts(judged(said(low, dipping), "da3 da3"))[0] == "wrong"


def test_syllable_times():
    first, second = judged(said(HIGH, LIGHT), "da1 da5").syllables
    times_s = [first.start_s, first.end_s, second.start_s, second.end_s]
    assert times_s == pytest.approx([0.25, 0.55, 0.6, 0.74], abs=0.07)


@pytest.mark.parametrize("tone", [2, 3, 4])
def test_a_narrow_range_is_not_stretched(tone):
    squeezed = syllable(TONES[tone], voice=VoiceProfile(9, 0.9))
    result = judged(said(squeezed), f"da{tone}")
    assert verdicts(result) != ["correct"]
    assert result.voice.span_st >= MIN_SPAN_ST
    assert np.ptp([v for v in result.syllables[0].contour.levels if v is not None]) < 1


@pytest.mark.parametrize(
    ("levels", "tone"), [((2, 1, 4), 3), ((2, 1, 1, 4), 3), ((3, 2, 2.5, 4, 5), 2)]
)
def test_in_a_known_voice_only_a_dip_to_the_floor_is_a_third_tone(levels, tone):
    samples = said(syllable(levels, 0.55))
    assert judged(samples, f"da{tone}", profile=VoiceProfile(9, 11, 50)).accepted


def test_a_drill_of_one_tone_leaves_the_profile_in_place():
    centres_st = [judged(said(syllable(TONES[t])), f"da{t}").voice.centre_st for t in TONES]
    assert centres_st == pytest.approx([9] * 4, abs=2)


def test_somebody_elses_profile_does_not_spoil_a_clear_tone():
    for tone in TONES:
        samples = said(syllable(TONES[tone], 0.5 if tone == 3 else 0.33))
        for centre_st in (-2, 21):
            assert judged(samples, f"da{tone}", profile=VoiceProfile(centre_st, 11, 50)).accepted


@pytest.mark.parametrize(
    ("samples", "pinyin", "problem"),
    [
        (np.zeros(0), "da1", "silent"),
        (np.zeros(SAMPLE_RATE), "da1", "silent"),
        (np.random.default_rng(0).normal(0, 0.05, SAMPLE_RATE), "da1", "noise"),
        (0.1 * np.sin(np.arange(2 * SAMPLE_RATE) * 2 * np.pi * 100 / SAMPLE_RATE), "da1", "noise"),
        (said(HIGH) / 100, "da1", "quiet"),
        (np.clip(said(HIGH) * 60, -1, 1), "da1", "clipped"),
        (np.clip(said(HIGH) * 60, -1, 1) / 4, "da1", "clipped"),
        (said(HIGH), "da1 da1 da1", "too_few"),
        (said(HIGH, *[syllable(TONES[4], spelling="shi")] * 2), "da1", "too_many"),
        (said(HIGH, HIGH), "da1", "twice"),
    ],
)
def test_what_cannot_be_judged_gets_a_reason_and_no_verdict(samples, pinyin, problem):
    result = judged(samples.astype(np.float32), pinyin)
    assert (result.status, result.problem, result.syllables) == ("unscorable", problem, ())
    assert result.reason
    assert not result.accepted


def test_only_live_capture_can_be_cut_off():
    samples = said(syllable(TONES[1], 0.6))[: round(0.65 * SAMPLE_RATE)]
    assert judged(samples, "da1").accepted
    assert judged(samples, "da1", live=True).problem == "cut_off"


@given(
    st.integers(0, 2**32 - 1),
    st.integers(0, 12_000),
    st.floats(0, 3),
    st.sampled_from(["a1", "zhuang4", "ma1 ma5", "de5", "yi4 dianr3 ye3 bu4 hao3"]),
)
def test_any_sound_gives_a_well_formed_result(seed, length, gain, pinyin):
    rng = np.random.default_rng(seed)
    speech = np.roll(said(HIGH, LIGHT, margin_s=0.05), rng.integers(8000))[:length]
    samples = (gain * speech + rng.normal(0, 0.01 * rng.random(), len(speech))).astype(np.float32)
    result = judged(samples, pinyin)
    json.dumps(result.to_json(), allow_nan=False)
    times_s = [time_s for s in result.syllables for time_s in (s.start_s, s.end_s)]
    assert times_s == sorted(times_s)
    assert len(result.syllables) == (len(pinyin.split()) if result.status == "scored" else 0)
    if result.status == "scored":
        assert np.isfinite(corrected(samples, result)).all()


@settings(max_examples=15)
@given(st.floats(0.05, 3), st.floats(0, 3))
def test_gain_and_a_wait_change_nothing(gain, wait_s):
    samples = said(HIGH, LIGHT, margin_s=wait_s) * np.float32(gain)
    assert judged(samples, "da1 da5").accepted


@pytest.mark.parametrize("offset", [0.2, -0.4])
def test_a_constant_offset_is_not_clipping(offset):
    assert judged(said(HIGH, LIGHT) + np.float32(offset), "da1 da5").accepted


def test_target_melodies_have_the_tones_shapes():
    level, light = target_melody(parse_target("ma1 ma5"))
    assert min(level.levels) > 4 > max(light.levels)
    assert light.end_s - light.start_s < 0.75 * (level.end_s - level.start_s)
    half_third, _ = target_melody(parse_target("lao3 shi1"))
    (full_third,) = target_melody(parse_target("lao3"))
    assert half_third.levels[-1] < 1.6 < full_third.levels[-1]
    sandhi, _ = target_melody(parse_target("ni3 hao3"))
    assert sandhi.levels[-1] > sandhi.levels[0] + 1


def test_every_format_gives_the_same_verdicts(corpus):
    results = {
        path.name: judged(decode(path), "wo3 jia1 you3 si4 kou3 ren2")
        for path in (corpus / "formats").iterdir()
    }
    assert results.pop("firefox-silent.ogg").problem == "silent"
    assert results.pop("phone.amr").status == "scored"
    assert len(results) == 4
    assert all(result.status == "scored" for result in results.values())
    assert len({tuple(verdicts(result)) for result in results.values()}) == 1


def test_whispers_are_refused(corpus):
    clips = words_of(corpus, "yue-tan", 20)
    assert {score(whispered(c.samples()), c.target).problem for c in clips} == {"whispered"}


def test_a_corrected_attempt_has_the_targets_pitch_by_praat(corpus):
    errors_st = []
    for clip in words_of(corpus, "yue-tan", 30):
        samples = clip.samples()
        first, second = clip.spellings
        result = judged(samples, f"{first}{clip.tones[0] % 2 + 1} {second}{clip.tones[1]}")
        target = result.syllables[0].target
        times_s = np.linspace(target.start_s, target.end_s, len(target.levels))[2:-2]
        f0_hz = praat_f0_hz(corrected(samples, result))[(times_s / HOP_S).round().astype(int)]
        errors_st += list(to_semitones(f0_hz) - result.scale.semitones(target.levels[2:-2]))
    assert np.mean(np.abs(errors_st) < 1) > 0.9
