"""Telling a take with a prompt in it from one with the word alone."""

import csv
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.harness import in_a_room, silence, vowel
from webapp.audio.decoding import decode
from webapp.features.clinic.utterances import has_more_than, utterances


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(0.3, 1.5), st.floats(110, 450)), min_size=1, max_size=3))
def test_each_voice_between_pauses_has_a_stretch_of_its_own(voices):
    parts = [part for wait_s, hz in voices for part in (silence(wait_s), vowel(0.3, hz))]
    found = utterances(in_a_room(np.concatenate(parts), before_s=0, after_s=0.5))
    ends_s = np.cumsum([wait_s + 0.3 for wait_s, _ in voices])
    assert all(a < end - 0.3 and end < b for (a, b), end in zip(found, ends_s, strict=True))
    assert all(before[1] <= after[0] for before, after in pairwise(found))


@pytest.fixture(scope="module")
def syllables(corpus):
    """Sixty lone syllables of the train split, cut close and at one level."""
    with (corpus / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    wanted = [row for row in rows if (row["split"], row["kind"]) == ("train", "syllable")]
    clips = []
    for row in random.Random(1).sample([row for row in wanted if row["tones"] != "5"], 60):
        samples = decode(corpus / row["path"])
        samples = 0.3 * samples / np.abs(samples).max()
        sounding = np.flatnonzero(np.abs(samples) > 0.01)
        clips.append(samples[sounding[0] : sounding[-1]])
    return clips


def share_held(takes):
    return np.mean([has_more_than(1, in_a_room(take, after_s=0.4, noise_db=-55)) for take in takes])


def test_a_lone_syllable_is_seldom_held(syllables):
    assert share_held(syllables) <= 0.05


@pytest.mark.parametrize(("pause_s", "gain"), [(0.1, 1), (0.5, 0.2)])
def test_a_prompt_is_noticed_before_a_quick_or_a_faint_answer(syllables, pause_s, gain):
    takes = (np.concatenate([a, silence(pause_s), gain * b]) for a, b in pairwise(syllables))
    assert share_held(takes) >= 0.9
