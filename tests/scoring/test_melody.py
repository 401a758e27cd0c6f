from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.mandarin.target import parse_target
from webapp.scoring.melody import POINTS, phrase_melody, target_melody, target_shapes
from webapp.scoring.store import installed_models

phrases = st.lists(
    st.tuples(st.sampled_from(["ma", "shi", "yao", "wo", "a", "dianr"]), st.integers(1, 5)),
    min_size=1,
    max_size=30,
)


def melody_of(syllables):
    target = parse_target(" ".join(f"{spelling}1" for spelling, _ in syllables))
    return phrase_melody(target, [tone for _, tone in syllables])


@given(phrases)
def test_the_line_stays_on_the_scale_and_has_time_between_rimes(syllables):
    melody = melody_of(syllables)
    assert (np.diff(melody.times_s.ravel()) >= 0).all()
    assert 0.999 < melody.levels.min() < melody.levels.max() < 5.001
    assert (melody.times_s[1:, 1] - melody.times_s[:-1, 2] > 0.01).all()


@given(phrases)
def test_every_full_tone_stays_clear_however_late_it_comes(syllables):
    melody = melody_of(syllables)
    for tone, levels in zip(melody.tones, melody.levels, strict=True):
        early, late = levels[2:5], levels[7:]
        assert {
            1: levels[4:7].min() > 4,
            2: late.max() > early.min() + 0.5,
            3: levels.min() < 1.6,
            4: early.max() > late.min() + 1,
            5: True,
        }[tone], (tone, levels)


def test_a_neutral_tone_is_highest_after_a_third_and_lowest_after_a_fourth():
    ends = {t: phrase_melody(parse_target(f"ma{t} ma5")).levels[1, -1] for t in (1, 2, 3, 4)}
    assert max(ends, key=ends.get) == 3
    assert min(ends, key=ends.get) == 4


def test_a_sentence_has_a_teachers_pace_and_light_neutral_tones():
    melody = phrase_melody(parse_target("我们的老师喜欢看中国的电影"))
    assert 3 < len(melody.tones) / melody.times_s[-1, 2] < 4.2
    rimes_s, light = np.diff(melody.times_s)[:, 1], np.array(melody.tones) == 5
    assert rimes_s[light].max() < rimes_s[~light].min()


def test_word_boundaries_change_the_rhythm():
    target = parse_target("中国银行今天开门")
    moved = replace(
        target, syllables=tuple(replace(s, joined=not s.joined) for s in target.syllables)
    )
    assert (
        np.abs(np.diff(phrase_melody(target).times_s - phrase_melody(moved).times_s)).max() > 0.01
    )


def test_slow_speech_keeps_the_line_and_keeps_a_neutral_tone_short():
    usual = phrase_melody(parse_target("ma1 ma5"))
    slow = usual.paced(0.5)
    assert np.array_equal(slow.levels, usual.levels)
    full, light = np.diff(slow.times_s)[:, 1] / np.diff(usual.times_s)[:, 1]
    assert 1 < light < full == pytest.approx(2)


def test_an_attempt_is_drawn_against_the_same_line():
    target = parse_target("你的名字是什么")
    shown = [syllable.expected for syllable in target.syllables]
    levels, lengths_s = target_shapes(target, shown, installed_models())
    contours = target_melody(target)
    assert levels.shape == (len(shown), POINTS)
    assert contours[0].start_s == 0
    assert levels == pytest.approx(np.array([each.levels for each in contours]), abs=0.006)
    assert lengths_s == pytest.approx([each.end_s - each.start_s for each in contours], abs=0.002)
