"""From the networks' probabilities to verdicts and advice."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.voice import TONES, said, spoken, syllable
from webapp.mandarin.target import parse_target
from webapp.scoring.advice import advice_for
from webapp.scoring.contours import Rime
from webapp.scoring.grades import Grade
from webapp.scoring.grading import verdicts
from webapp.scoring.judgement import Judgement
from webapp.scoring.result import Contour
from webapp.scoring.scorer import FORCED_CHOICE, score
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.speech import speak

MOVING_ST = np.linspace(0, 8, 30)


def last_verdict(pinyin, shares, citation="", before=1, pitch_st=MOVING_ST):
    """The verdict on a second syllable to which the networks give these shares."""
    probabilities = np.full((2, len(Grade) + 1), 1e-9)
    probabilities[0, before] = 1
    probabilities[1, list(shares)] = list(shares.values())
    moving = SimpleNamespace(rimes=[Rime(0, MOVING_ST), Rime(0, pitch_st)])
    return verdicts(probabilities, moving, parse_target(pinyin, citation=citation))[1].verdict


@pytest.mark.parametrize(
    ("share", "verdict"), [(0.9, "correct"), (0.3, "correct"), (0.05, "unsure"), (0.002, "wrong")]
)
def test_a_target_need_not_be_the_likeliest_tone(share, verdict):
    assert last_verdict("ma1 ma2", {2: share, 3: 1 - share}) == verdict


def test_a_fourth_tone_hidden_in_creak_is_not_called_a_third():
    creak = np.full(30, np.nan)
    assert last_verdict("ma1 ma4", {3: 1}, pitch_st=creak) == "unsure"
    assert last_verdict("ma1 ma4", {3: 1}) == "wrong"
    assert last_verdict("ma1 ma1", {3: 1}, pitch_st=creak) == "wrong"


def test_a_long_neutral_that_resembles_another_tone_is_at_worst_faulty():
    assert last_verdict("ma1 ma5", {4: 1}, "ma1 ma1") == "faulty"
    assert last_verdict("ma1 ma5", {4: 0.9, 5: 0.1}, "ma1 ma1") == "correct"


@pytest.mark.parametrize(("tone", "citation"), [(1, "ma1 ma1"), (2, "ma1 ma1"), (4, "")])
def test_its_own_tone_or_one_like_no_neutral_is_wrong(tone, citation):
    assert last_verdict("ma1 ma5", {tone: 1}, citation) == "wrong"


@pytest.mark.parametrize("text", ["妈妈", "你的名字是什么", "他们是我的朋友"])
@pytest.mark.parametrize("pace", [0.6, 1])
def test_slow_careful_speech_passes(text, pace):
    target = parse_target(text)
    assert score(speak(target, pace=pace).samples, target).accepted


@pytest.mark.parametrize(
    ("text", "tones", "place"),
    [("东西", [1, 1], 1), ("朋友", [2, 3], 1), ("中国", [1, 4], 1), ("我是老师", [3, 2, 3, 1], 1)],
)
def test_the_right_word_with_a_wrong_tone_is_wrong(text, tones, place):
    target = parse_target(text).as_written()
    result = score(spoken(target, tones), target)
    assert result.syllables[place].verdict == "wrong"
    assert str(result.advice).startswith(f"{target.syllables[place].marked}: ")


@pytest.mark.parametrize("span_st", [0.5, 2, 4, 11])
@pytest.mark.parametrize("tone", TONES)
def test_a_forced_choice_passes_one_tone_at_most_and_is_never_unsure(tone, span_st):
    samples = said(syllable(TONES[tone], voice=VoiceProfile(18, span_st)))
    judged = [
        score(samples, parse_target(f"da{asked}"), method=FORCED_CHOICE, any_word=True).syllables[0]
        for asked in TONES
    ]
    assert [s.verdict for s in judged].count("wrong") == 3
    assert {s.verdict for s in judged} <= {"correct", "faulty", "wrong"}
    assert len({s.heard for s in judged} - {5}) == 1


@pytest.mark.parametrize("text", ["妈", "老师", "你的名字是什么"])
def test_a_perfect_copy_of_the_model_is_drawn_on_the_target(text):
    target = parse_target(text)
    above = [
        np.nanmean(np.array(s.contour.levels, float)) - np.mean(s.target.levels)
        for s in score(speak(target).samples, target).syllables
    ]
    assert abs(np.mean(above)) < 0.2


def advice(judgement, wanted, levels, length_s=0.3):
    model = Contour.of(0, 0.3, [4, 4, 4])
    return str(advice_for(judgement, "zi", (1, wanted), Contour.of(0, length_s, levels), model))


def test_advice_claims_only_what_the_chart_shows():
    heard_rising = Judgement(2, "wrong", 1)
    assert advice(heard_rising, 1, [3, 4, 5]).startswith("zi: Your voice rose.")
    for levels in [4, 4, 4], [np.nan] * 3:
        assert advice(heard_rising, 1, levels).startswith("zi: Start high and hold it level")
    long = Judgement(5, "faulty", 1, "too_long")
    assert "Too long" in advice(long, 5, [3, 2, 1], 0.5)
    assert "Too long" not in advice(long, 5, [3, 2, 1], 0.3)


def test_doubt_asks_for_the_syllable_again():
    assert advice(Judgement(3, "unsure", 0.1), 5, [2] * 3) == "Not sure about zi: say it once more."
