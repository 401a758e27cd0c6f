"""The picture words, what each level deals, and how a voice becomes stars."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.harness import in_a_room, silence, vowel
from webapp.features.games import art, pitch_play
from webapp.features.games.judging import judge_sound, judge_word
from webapp.features.games.levels import LEVELS, next_level
from webapp.mandarin import lexicon, pictures
from webapp.paths import shipped_folder
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken

WORDS = pictures.picture_words()
CHILD = VoiceProfile(centre_st=21, span_st=10, syllables=10)


def test_the_balanced_list_has_nine_syllables_in_each_tone():
    words = pictures.balanced_words()
    assert Counter(word.tone for word in words) == dict.fromkeys((1, 2, 3, 4), 9)
    assert len({word.pinyin for word in words if len(word.hanzi) == 1}) == 36


def test_pairs_and_sets_differ_in_tone_alone():
    pairs, sets = pictures.minimal_pairs(), pictures.four_tone_sets()
    contrasts = Counter((one.tone, other.tone) for one, other in pairs)
    assert contrasts == dict.fromkeys(combinations((1, 2, 3, 4), 2), 3)
    assert {tuple(word.tone for word in group) for group in sets} == {(1, 2, 3, 4)}
    assert all(len({word.pinyin[:-1] for word in group}) == 1 for group in pairs + sets)


def test_every_reading_is_the_dictionarys():
    unknown = [
        word
        for word in WORDS.values()
        if word.pinyin not in [entry.reading for entry in lexicon.look_up(word.hanzi)]
    ]
    assert not unknown


def test_every_picture_was_built_and_no_two_words_share_one():
    of_words = [word.picture for word in WORDS.values()]
    assert len(set(of_words)) == len(of_words)
    names = [
        *of_words,
        *art.pictures_for("pilot"),
        *art.pictures_for("sticker"),
        *(sound.picture for sound in pitch_play.SOUNDS.values()),
        *(name for level in LEVELS.values() for name in level.pictures),
    ]
    static = shipped_folder("static")
    assert not [name for name in names if not (static / pictures.picture_file(name)).exists()]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.integers(1, 4), st.floats(0.02, 0.98), min_size=1), st.integers())
def test_a_round_is_short_and_drills_the_chosen_tones(needs, seed):
    dealt = {name: level.deal(needs, Random(seed)) for name, level in LEVELS.items()}
    assert all(4 <= len(steps) <= 6 for steps in dealt.values())
    tones = {
        name: [WORDS[s.name].tone for s in dealt[name]] for name in ("tones", "pairs", "words")
    }
    assert set(tones["tones"]) == set(needs) >= set(tones["words"])
    assert needs[tones["tones"][0]] == min(needs.values())
    assert set(tones["pairs"]) <= set(needs) or tones["pairs"].count(*needs) == 3


@pytest.mark.parametrize("level", ["tones", "pairs", "words"])
def test_a_weak_tone_comes_up_most(level):
    random, needs = Random(0), {1: 0.1, 2: 0.1, 3: 0.9, 4: 0.1}
    steps = [step for _ in range(100) for step in LEVELS[level].deal(needs, random)]
    (first, count), (_, next_count) = Counter(WORDS[s.name].tone for s in steps).most_common(2)
    assert first == 3
    assert count > 1.3 * next_count


@pytest.mark.parametrize(
    ("played", "level"),
    [
        ([], "pitch"),
        ([("pitch", 0.8)], "tones"),
        ([("tones", 0.5), ("pitch", 1)], "tones"),
        ([("pairs", 0), ("tones", 0)], "pairs"),
        ([("pairs", 0), ("pairs", 0.2)], "tones"),
        ([("tones", 0.5)] * 3, "pairs"),
        ([("pitch", 0)] * 2, "pitch"),
        ([("pitch", 0)] * 3, "tones"),
        ([("words", 1)], "words"),
    ],
)
def test_the_level_follows_the_child(played, level):
    assert next_level(played) == level


@pytest.mark.parametrize("easy_hz", [120, 250, 450, 600])
@pytest.mark.parametrize(
    ("sound", "start_st", "end_st", "stars"),
    [
        ("hold", 0, 0, 3),
        ("hold", 0, 6, 1),
        ("high", 4, 4, 3),
        ("high", 1.5, 1.5, 2),
        ("high", 0, 0, 1),
        ("low", -3, -3, 3),
        ("low", 3, 3, 1),
        ("up", -2, 4, 3),
        ("up", 0, 1, 1),
        ("down", 4, -2, 3),
        ("down", -2, 4, 1),
    ],
)
def test_pitch_play_is_measured_from_the_easy_note(easy_hz, sound, start_st, end_st, stars):
    voice = judge_sound("hold", in_a_room(vowel(0.8, easy_hz), after_s=0.3), None).voice
    sung = vowel(0.8, easy_hz * 2 ** (start_st / 12), easy_hz * 2 ** (end_st / 12))
    assert judge_sound(sound, in_a_room(sung, after_s=0.3), voice).stars == stars


def test_a_narrow_voice_is_drawn_narrow():
    semitone = in_a_room(vowel(0.8, 300, 300 * 2 ** (1 / 12)), after_s=0.3)
    voice = judge_sound("hold", semitone, None).voice
    assert np.ptp(judge_sound("up", semitone, voice).trail[0].levels) < 0.6


@pytest.mark.parametrize("samples", [silence(0), silence(1), in_a_room(silence(0.1))])
def test_silence_earns_nothing_and_says_why(samples):
    for reward in judge_sound("up", samples, None), judge_word(WORDS["猫"], samples, None):
        assert reward.stars == 0
        assert reward.note


@pytest.mark.parametrize("known", [None, CHILD, VoiceProfile(2, 10, 10)], ids=str)
def test_a_childs_word_earns_stars_whoever_played_before(known):
    right = judge_word(WORDS["象"], spoken(WORDS["象"].target(), voice=CHILD), known)
    wrong = judge_word(WORDS["象"], spoken(WORDS["象"].target(), [2], voice=CHILD), known)
    assert (right.stars, wrong.stars, wrong.heard) == (3, 1, [2])
    assert right.voice.centre_st == pytest.approx(CHILD.centre_st, abs=1.5)


@pytest.mark.parametrize("known", [None, CHILD], ids=str)
def test_every_one_syllable_word_is_heard_in_whatever_tone_a_child_says_it(known):
    misheard = [
        (word.pinyin, tone)
        for word in WORDS.values()
        for tone in (1, 2, 3, 4)
        if len(word.hanzi) == 1
        and judge_word(word, spoken(word.target(), [tone], voice=CHILD), known).heard != [tone]
    ]
    assert not misheard


@pytest.mark.parametrize("known", [None, CHILD], ids=str)
def test_every_word_that_can_be_dealt_can_earn_three_stars(known):
    stars = {
        word.pinyin: judge_word(word, spoken(word.target(), voice=CHILD), known).stars
        for word in WORDS.values()
    }
    assert not [pinyin for pinyin, earned in stars.items() if earned < 3]


@pytest.mark.parametrize("name", "鱼马象")
def test_a_flat_voice_is_rewarded_but_never_told_it_is_right(name):
    flat = spoken(WORDS[name].target(), voice=VoiceProfile(21, 0.5))
    reward = judge_word(WORDS[name], flat, CHILD)
    assert reward.stars in (1, 2)
    assert np.ptp([level for level in reward.trail[0].levels if level is not None]) < 1
