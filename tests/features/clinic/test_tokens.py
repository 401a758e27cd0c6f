"""What the clinic asks of the scorer: a tone for every token, however it was articulated."""

import numpy as np
import pytest

from tests.support.clinic import CHILD, after_a_prompt, said
from tests.support.voice import TONES, spoken, syllable
from tests.support.voice import said as recorded
from webapp.features.clinic.tokens import item_for, new_token
from webapp.mandarin.pictures import balanced_words
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score


def token_of(word, samples):
    return new_token(item_for(parse_target(word)), samples, position=0, elicitation="named")


def test_a_child_is_never_refused_for_articulation():
    slurred = said("da1")
    assert score(slurred, parse_target("书")).problem == "other_word"
    token = token_of("书", slurred)
    assert (token.status, token.heard, token.result["hint"]) == ("scored", "1", None)


@pytest.mark.parametrize("towards_falling", np.linspace(0.3, 0.7, 5))
def test_a_doubtful_tone_is_still_a_choice_among_the_four(towards_falling):
    levels = np.interp(range(4), [0, 3], TONES[1]) * (1 - towards_falling)
    token = token_of("da4", recorded(syllable(levels + np.multiply(TONES[4], towards_falling))))
    assert token.heard in set("1234")
    assert token.verdicts in set("cfw")


@pytest.mark.parametrize(
    ("word", "name", "tones", "heard"),
    [("象", "大象", None, "4"), ("象", "大象", [4, 2], "2"), ("兔", "兔子", None, "4")],
)
def test_a_longer_name_is_scored_on_the_syllable_asked_for(word, name, tones, heard):
    token = token_of(word, spoken(parse_target(name), tones, voice=CHILD))
    assert (token.result["said_as"], token.heard, token.accepted) == (name, heard, heard == "4")
    assert [each.pinyin for each in token.measured] == [token.pinyin]


def test_neither_the_bare_word_nor_a_prompt_is_taken_for_a_name():
    assert "said_as" not in token_of("马", said("ma3")).result
    assert token_of("象", after_a_prompt("xiang4", "xiang4")).result["problem"] == "too_many"


def test_every_name_keeps_the_tone_of_its_word():
    for word in balanced_words():
        assert word.natural_names()
        for name in word.natural_names():
            asked = name.syllables[name.hanzi.index(word.hanzi)]
            assert (asked.pinyin, asked.accepted) == (word.pinyin, {word.tone}), name.hanzi
