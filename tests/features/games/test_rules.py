"""The picture words, what each level deals, and how a voice becomes stars."""

import math
from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.harness import in_a_room, silence, vowel
from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.features.games import art, pitch_play
from webapp.features.games.judging import judge_sound, judge_word, stars_for
from webapp.features.games.levels import LEVELS, Played, next_level
from webapp.mandarin import lexicon, pictures
from webapp.mandarin.target import parse_target
from webapp.paths import shipped_folder
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken
from webapp.training.acoustics import excerpt, with_noise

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
    ("automatic", "played", "level"),
    [
        ("pitch", [], "pitch"),
        ("pitch", [("pitch", 0.8)], "tones"),
        ("pairs", [("pairs", 0)], "pairs"),
        ("pairs", [("pairs", 0), ("pairs", 0.2)], "tones"),
        ("pairs", [("pairs", 0), ("pitch", 1), ("pairs", None), ("pairs", 0)], "tones"),
        ("tones", [("tones", 0.5)] * 3, "pairs"),
        ("tones", [("tones", 0), ("tones", 0.5), ("tones", 0.5)], "tones"),
        ("tones", [("tones", None)] * 3, "tones"),
        ("pitch", [("pitch", 0)] * 3, "pitch"),
        ("words", [("words", 1)], "words"),
        ("pitch", [("words", 0)], "pitch"),
        ("pitch", [("pairs", 1)], "pairs"),
        ("sets", [("pitch", 1)], "sets"),
        ("tones", [("words", 0)] * 3, "tones"),
    ],
)
def test_only_evidence_about_the_level_moves_it(automatic, played, level):
    assert next_level([Played(name, automatic, share) for name, share in played]) == level


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(LEVELS)), st.sampled_from([None, 0, 0.5, 1]))))
def test_a_poor_round_never_raises_the_level_and_no_other_lowers_it(rounds):
    played, rank = [], list(LEVELS).index
    for name, share in rounds:
        before = next_level(played)
        played.insert(0, Played(name, before, share))
        moved = rank(next_level(played)) - rank(before)
        assert moved in (-1, 0) if share == 0 else moved >= 0
        assert share is not None or moved == 0


@pytest.mark.parametrize(
    ("verdicts", "stars"),
    [
        ("correct unsure", 3),
        ("correct wrong", 2),
        ("faulty unsure", 2),
        ("unsure", 2),
        ("wrong unsure", 1),
    ],
)
def test_an_unsure_syllable_neither_adds_a_star_nor_takes_one(verdicts, stars):
    assert stars_for(verdicts.split()) == stars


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


@pytest.mark.parametrize("name", pitch_play.SOUNDS)
def test_the_model_of_each_sound_earns_three_stars(name):
    assert judge_sound(name, in_a_room(pitch_play.sing(name, CHILD), after_s=0.3), CHILD).stars == 3


def machine(hz, seconds):
    phase = 2 * np.pi * hz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return 0.03 * sum(np.sin(k * phase + k) / k for k in range(1, 8))


@pytest.mark.parametrize(
    ("hz", "before_s", "after_s"), [(50, 0, 0), (120, 0, 0), (400, 0, 0), (400, 1, 0), (100, 1, 1)]
)
def test_a_machines_hum_earns_nothing(hz, before_s, after_s):
    hum = in_a_room(machine(hz, 2), before_s, after_s)
    assert judge_sound("hold", hum, CHILD).stars == judge_word(WORDS["猫"], hum, CHILD).stars == 0


def test_talk_in_a_cafe_earns_nothing_and_a_child_is_heard_over_it(corpus):
    cafe, rng = decode(corpus / "noise" / "cafe.flac", limit_s=math.inf), np.random.default_rng(0)
    cafe *= 0.03 / cafe.std()
    sung = np.pad(pitch_play.sing("up", CHILD), SAMPLE_RATE // 2)
    for _ in range(10):
        assert judge_sound("up", excerpt(cafe, 3 * SAMPLE_RATE, rng), CHILD).stars == 0
        assert judge_sound("up", with_noise(sung, cafe, 20, rng), CHILD).stars == 3


def test_a_child_is_heard_over_a_hum():
    sung = in_a_room(vowel(0.8, 430), 1.6, 1.6) + machine(120, 4).astype(np.float32) / 3
    assert judge_sound("high", sung, CHILD).stars == 3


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


@pytest.mark.parametrize("tone", [1, 2, 3, 4])
def test_a_word_in_each_tone_earns_three_stars(tone):
    word = next(word for word in pictures.balanced_words() if word.tone == tone)
    assert judge_word(word, spoken(word.target(), voice=CHILD), CHILD).stars == 3


@pytest.mark.parametrize(
    ("name", "said"), [("象", "dang4"), ("猫", "gu1"), ("鱼", "lai2"), ("西瓜", "di1 da1")]
)
def test_a_child_is_never_refused_for_articulation(name, said):
    reward = judge_word(WORDS[name], spoken(parse_target(said), voice=CHILD), CHILD)
    assert (reward.stars, reward.note) == (3, None)


@pytest.mark.parametrize("name", "鱼马象")
def test_a_flat_voice_is_rewarded_but_never_told_it_is_right(name):
    flat = spoken(WORDS[name].target(), voice=VoiceProfile(21, 0.5))
    reward = judge_word(WORDS[name], flat, CHILD)
    assert reward.stars in (1, 2)
    assert np.ptp([level for level in reward.trail[0].levels if level is not None]) < 1
