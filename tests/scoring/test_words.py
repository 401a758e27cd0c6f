"""Noticing what was said: another word, a missing syllable, a second saying, a wrong sound."""

import numpy as np
import pytest

from tests.support.voice import spoken
from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import FORCED_CHOICE, score


def judged(said, asked, **options):
    return score(spoken(parse_target(said)), parse_target(asked), **options)


@pytest.mark.parametrize(
    ("said", "asked"), [("老师", "火车"), ("考试", "米饭"), ("猫", "书"), ("今天很忙", "咖啡好甜")]
)
def test_another_word_with_the_same_tones_is_refused_by_name(said, asked):
    result = judged(said, asked)
    assert result.problem == "other_word"
    assert f"did not sound like {parse_target(asked).grouped}" in result.to_json()["reason"]


def test_a_child_is_judged_on_the_tones_whatever_the_sounds():
    result = judged("老师", "火车", any_word=True, method=FORCED_CHOICE)
    assert result.accepted
    assert result.hint is None


@pytest.mark.parametrize(
    ("said", "asked", "hint"),
    [
        ("lao3 si1", "lao3 shi1", "shī: “sh” sounded like “s”"),
        ("zong1 guo2", "zhong1 guo2", "zhōng: “zh” sounded like “z”"),
        ("lu4 se4", "lv4 se4", "lǜ: “ü” sounded like “u”"),
        ("du4 zi5", "tu4 zi5", "tù: “t” sounded like “d”"),
        ("ban1 mang2", "bang1 mang2", "bāng: “-ng” sounded like “-n”"),
    ],
)
def test_an_accent_gets_a_hint_and_keeps_its_verdicts(said, asked, hint):
    result = judged(said, asked)
    assert result.accepted
    assert result.to_json()["hint"].startswith(hint)
    assert judged(asked, asked).hint is None


def test_a_second_right_spelling_is_neither_refused_nor_hinted_at():
    for said in "shei2", "shui2":
        result = judged(said, "谁")
        assert (result.accepted, result.hint) == (True, None)


@pytest.mark.parametrize("any_word", [False, True])
@pytest.mark.parametrize(
    ("said", "asked", "missing"),
    [("饭", "米饭", 0), ("今天天气很", "今天天气很好", 5), ("我想喝咖啡", "我想去喝咖啡", 2)],
)
def test_a_syllable_that_was_not_said_is_never_judged(said, asked, missing, any_word):
    result = judged(said, asked, any_word=any_word)
    assert result.status == "unscorable" or result.syllables[missing].verdict == "unsure"


@pytest.mark.parametrize("text", ["bang2", "妈妈", "我是老师"])
@pytest.mark.parametrize("gap_s", [0, 1])
def test_a_word_said_twice_is_refused_as_that(text, gap_s):
    once = spoken(parse_target(text))
    twice = np.concatenate([once, np.resize(once[:800], gap_s * SAMPLE_RATE), once])
    assert score(twice, parse_target(text)).problem == "twice"


@pytest.mark.parametrize(
    ("start", "text"), [("ma2", "妈妈"), ("wo4", "我是老师"), ("jin4 tian4", "今天天气很好")]
)
def test_after_a_false_start_the_whole_saying_is_judged(start, text):
    first, whole = spoken(parse_target(start)), spoken(parse_target(text))
    result = score(np.concatenate([first, whole]), parse_target(text))
    assert result.accepted
    assert result.syllables[0].start_s > len(first) / SAMPLE_RATE


def test_a_native_who_says_it_twice(corpus):
    samples = decode(corpus.parent / "cases" / "bang2-said-twice.flac")
    assert score(samples, parse_target("bang2")).problem == "twice"
