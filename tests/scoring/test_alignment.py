"""Spellings as phones, and the search that places them."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.mandarin.pinyin import SPELLINGS, is_spelling
from webapp.scoring.alignment import PAUSE_COST, Posteriors, align, best_path
from webapp.scoring.phones import FIRST_RIME, FIRST_SPEECH, PHONES, SILENCE, phones_of

PLAIN = sorted(SPELLINGS)
ERHUA = [f"{spelling}r" for spelling in PLAIN if spelling != "e" and is_spelling(f"{spelling}r")]


def names(spelling):
    return " ".join(PHONES[phone] for phone in phones_of(spelling))


@pytest.mark.parametrize(
    ("spelling", "sounds"),
    [
        ("a", "a"),
        ("an", "a -n"),
        ("er", "e -r"),
        ("ri", "r ï"),
        ("ni", "n i"),
        ("shi", "sh ï"),
        ("zhuang", "zh u a -ng"),
        ("lve", "l v ê"),
        ("xuan", "x v ê -n"),
        ("jun", "j v -n"),
        ("dun", "d u e -n"),
        ("gui", "g u ê -i"),
        ("yan", "y i ê -n"),
        ("dianr", "d i ê -r"),
        ("hair", "h a -r"),
        ("shir", "sh ï -r"),
    ],
)
def test_known_spellings(spelling, sounds):
    assert names(spelling) == sounds


def test_every_syllable_is_at_most_one_initial_and_then_a_rime():
    for spelling in PLAIN + ERHUA:
        phones = phones_of(spelling)
        assert phones[0] >= FIRST_SPEECH, spelling
        assert all(phone >= FIRST_RIME for phone in (*phones[1:], phones[-1])), spelling
        assert (phones[0] < FIRST_RIME) == (spelling[0] not in "aeoyw"), spelling
        assert any(PHONES[phone] in "aoeêiuvï" for phone in phones), spelling


def test_no_two_plain_syllables_sound_alike():
    assert len({phones_of(spelling) for spelling in PLAIN}) == len(PLAIN)


def test_erhua_replaces_a_coda_or_follows_the_vowel():
    for spelling in ERHUA:
        plain, retroflex = names(spelling[:-1]).split(), names(spelling).split()
        kept = plain[:-1] if plain[-1] in ("-i", "-n", "-ng") else plain
        assert retroflex == [*kept, "-r"], spelling


def every_path(scores, bonus, spellings):
    """(score, phone in each step, spans) for every way to lay the syllables out."""
    steps = len(scores)
    for silences in product([False, True], repeat=len(spellings) + 1):
        states = [(SILENCE, None)] * silences[0]
        for index, spelling in enumerate(spellings):
            states += [(phone, index) for phone in phones_of(spelling)]
            states += [(SILENCE, None)] * silences[index + 1]
        for cuts in combinations(range(1, steps), len(states) - 1):
            lengths = [end - start for start, end in pairwise([0, *cuts, steps])]
            phones, owners = np.repeat(np.array(states), lengths, axis=0).T
            spans = []
            for index in range(len(spellings)):
                own = np.flatnonzero(owners == index)
                spans.append([own[0], own[phones[own] >= FIRST_RIME][0], own[-1] + 1])
            total = scores[np.arange(steps), phones.astype(int)].sum()
            total += sum(bonus[span[0]] for span in spans) - PAUSE_COST * sum(silences[1:-1])
            yield total, phones.tolist(), spans


@given(
    st.lists(st.sampled_from(["a", "ma", "an", "shi", "yi", "hao"]), min_size=1, max_size=3),
    st.integers(1, 10),
    st.integers(0, 10_000),
)
def test_the_search_finds_what_brute_force_finds(spellings, steps, seed):
    rng = np.random.default_rng(seed)
    scores, bonus = rng.normal(0, 3, (steps, len(PHONES))), rng.normal(0, 2, steps)
    found = best_path(scores, bonus, spellings)
    paths = list(every_path(scores, bonus, spellings))
    if not paths:
        assert found is None
        return
    best = max(total for total, *_ in paths)
    winners = [path for total, *path in paths if total > best - 1e-9]
    assert [found.phones.tolist(), found.spans.tolist()] in winners


def heard(sounds, onsets):
    phones = np.eye(len(PHONES), dtype=np.float32)[[PHONES.index(s) for s in sounds.split()]]
    return Posteriors(phones, np.isin(np.arange(len(phones)), onsets).astype(np.float32))


def test_syllables_with_no_gap_are_parted_at_the_consonant():
    found = align(heard("silence m a a a m m a a silence", [1, 5]), ["ma", "ma"])
    assert found.spans.tolist() == [[1, 2, 5], [5, 7, 9]]


def test_a_learners_wrong_sounds_are_still_placed():
    found = align(heard("silence silence s s u u u silence silence", [2]), ["shi"])
    assert found.spans[0, [0, 2]].tolist() == [2, 7]
