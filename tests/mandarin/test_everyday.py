from functools import cache
from itertools import pairwise

import pytest

from webapp.mandarin import everyday, lexicon
from webapp.mandarin.segmentation import word_classes
from webapp.mandarin.target import parse_target

PHRASE_SETS, DIALOGUES = list(everyday.phrase_sets()), list(everyday.dialogues())
# Kinds of neutral tone that their character shows.
KINDS = {character: character for character in "的地得了着过吗吧呢啊们个上里不"}
KINDS |= {"子": "suffix", "头": "suffix"} | dict.fromkeys("来去起出进回", "direction")


@cache
def phrases():
    return [item for each in PHRASE_SETS for item in each.items]


@cache
def level_needed(text):
    """The lowest HSK 3.0 level whose words, with or without their 儿, make up the text."""

    def level(word):
        return 1 if word in "儿，" else lexicon.level(word) or lexicon.level(word + "儿") or 9

    starts = range(1, len(text) + 1)
    return min((max(level(text[:i]), level_needed(text[i:])) for i in starts), default=1)


def kind(before, neutral):
    if before.hanzi == neutral.hanzi:
        return "doubled verb" if "V" in word_classes(neutral.hanzi) else "doubled noun"
    return KINDS.get(neutral.hanzi, "word by word")


def test_there_are_600_phrases_in_sets_for_one_sitting():
    assert len({item.hanzi for item in phrases()}) == len(phrases()) >= 600
    assert "你的名字是什么" in {item.hanzi for item in phrases()}
    assert all(3 <= len(item.target().syllables) <= 10 for item in phrases())
    assert all(10 <= len(each.items) <= 20 for each in PHRASE_SETS)
    assert {each.situation for each in PHRASE_SETS} == everyday.SITUATIONS.keys()


def test_there_are_30_dialogues_whose_speakers_take_turns():
    assert len(DIALOGUES) >= 30
    for each in DIALOGUES:
        assert "".join(item.speaker for item in each.items) == "ABABAB"
        assert each.situation in everyday.SITUATIONS


@pytest.mark.parametrize("sets", [PHRASE_SETS, DIALOGUES], ids=["phrases", "dialogues"])
def test_no_set_needs_a_word_above_its_level(sets):
    assert [each.level for each in sets] == sorted(each.level for each in sets)
    for each in sets:
        assert max(level_needed(item.hanzi) for item in each.items) == each.level, each.id


def test_every_kind_of_neutral_tone_follows_every_tone():
    found = {
        (kind(before, syllable), before.tone)
        for item in phrases()
        for before, syllable in pairwise(item.target().syllables)
        if syllable.expected == 5 and not before.pause
    }
    kinds = {*KINDS.values(), "doubled verb", "doubled noun", "word by word"}
    assert sorted({(name, tone) for name in kinds for tone in (1, 2, 3, 4)} - found) == []
    assert len({name for name, tone in found if tone == 5}) >= 10  # After another neutral.


def test_a_typed_phrase_has_its_meaning():
    typed = parse_target("你的名字是什么")
    assert lexicon.meaning(lexicon.Word(typed.hanzi, typed.pinyin)) == "what is your name?"
