"""Training examples: their labels fit their sound, and a seed fixes them."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.voice import TONES, said, syllable
from webapp.mandarin.target import parse_target
from webapp.scoring.scorer import score
from webapp.scoring.segmentation import segment
from webapp.scoring.store import installed_models
from webapp.training.acoustics import Surroundings
from webapp.training.construction import borrowed
from webapp.training.corpus import UNKNOWN
from webapp.training.examples import Examples
from webapp.training.parallel import LOT, make_many
from webapp.training.shapes import NEUTRAL_DRIFTS, loose_neutral_shape
from webapp.training.sources import Sources
from webapp.training.utterance import STEP, Plan, Utterance

SENTENCE = (1, 4, 2, 5, 4, 1, 2)


def utterance(*tones):
    samples = said(
        *(syllable((3, 1.5), 0.13, 0.4) if t == 5 else syllable(TONES[t], 0.3) for t in tones)
    )
    spellings = ("da",) * len(tones)
    segmented = segment(samples, spellings, installed_models())
    return Utterance(samples, segmented.sound.track, segmented.alignment, spellings, tones)


def drawn(*utterances):
    sources, rng = Sources(utterances), np.random.default_rng(0)
    return [sources.draw(rng)[0] for _ in range(200)]


@pytest.fixture(scope="module")
def examples():
    utterances = [utterance(*tones) for tones in [(3,), (1, 5), (2, 4), SENTENCE]]
    speech = [each.samples for each in utterances]
    surroundings = Surroundings([], speech, np.random.default_rng(0))
    return Examples(utterances, surroundings, installed_models())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, 2**32))
def test_every_syllable_of_an_example_has_a_grade_and_a_place_in_its_sound(examples, seed):
    example = examples.draw(np.random.default_rng(seed), margin=12)
    spans = example.alignment.spans
    assert len(spans) == len(example.grades) == len(example.spellings)
    assert (np.diff(spans.ravel()) >= 0).all()
    assert (spans[:, 2] > spans[:, 1]).all()
    assert spans[-1, 2] * STEP <= len(example.samples)
    assert np.isfinite(example.samples).all()


def test_joined_words_put_a_real_neutral_tone_inside_a_phrase():
    assert (1, 5, 2, 4) in {plan.grades for plan in drawn(utterance(1, 5), utterance(2, 4))}


def test_a_borrowed_melody_is_heard_as_the_donors_tones_on_the_words_own_sounds():
    word, donor = utterance(1, 4), utterance(4, 2)
    plan = borrowed(Plan.of(word), donor, np.random.default_rng(0))
    assert plan.grades == (4, 2)
    assert (plan.rime_steps == Plan.of(donor).rime_steps).all()
    assert score(plan.spoken(), parse_target("da4 da2")).accepted


def test_a_full_tone_cut_off_in_mid_phrase_teaches_nothing():
    grades = {plan.grades for plan in drawn(utterance(*SENTENCE))}
    assert {(2, 5), (2, 5, UNKNOWN), (4, 2, 5, 4, UNKNOWN)} <= grades
    assert not {(2, 5, 4), (2, 5, 4, 1)} & grades


@pytest.mark.parametrize("after", NEUTRAL_DRIFTS)
def test_a_neutral_tone_tends_to_rise_only_after_a_third(after):
    rng = np.random.default_rng(0)
    shapes = np.array([loose_neutral_shape(after, 14, rng) for _ in range(200)])
    assert (np.median(shapes[:, 7] - shapes[:, 0]) > 0) == (after == 3)


def lucky_number(rng):
    number = rng.random()
    return number if number > 0.5 else None


def test_a_seed_gives_the_same_examples_on_any_number_of_cores(monkeypatch):
    runs = []
    for cores in 1, 3:
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        runs.append(make_many(lucky_number, 4 * LOT + 7, np.random.default_rng(0), "Numbers"))
    assert runs[0] == runs[1]
    assert len(set(runs[0])) == len(runs[0]) == pytest.approx(2 * LOT, rel=0.15)
