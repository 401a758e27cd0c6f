"""A site's own folder of models, and the encoder's pieces."""

import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.voice import spoken
from webapp.mandarin.target import parse_target
from webapp.messages import InputError
from webapp.scoring.encoder import CONTEXT_STEPS, PIECE_STEPS, Encoded
from webapp.scoring.features import encoder_inputs
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.store import ModelStore, installed_models

WORD = parse_target("中国")


def test_a_folder_keeps_its_own_models_and_borrows_the_rest(tmp_path):
    own = ModelStore(tmp_path)
    own.save("tones", {name: array / 2 for name, array in installed_models()["tones"].items()})
    own.save_speakers(["a pupil"])
    assert (own["tones"]["step_in_bias"] == installed_models()["tones"]["step_in_bias"] / 2).all()
    assert score(spoken(WORD), WORD, models=own).status == "scored"
    assert own.speakers() == sorted(["a pupil", *installed_models().speakers()])
    assert own.version() != installed_models().version()


def test_the_version_names_the_models_in_use_wherever_they_lie(tmp_path):
    shutil.copy(installed_models().folder / "tones.npz", tmp_path)
    assert ModelStore(tmp_path).version() == installed_models().version()


def test_a_folder_with_no_models_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no model file"):
        score(spoken(WORD), WORD, models=ModelStore(tmp_path / "mistyped"))


def test_a_released_folder_scores_with_every_method(corpus):
    (folder,) = (corpus.parent / "released").glob("e1dbc1b/models")
    for method in METHODS:
        assert score(spoken(WORD), WORD, method=method, models=ModelStore(folder)).accepted, method


class Echo:
    """Stands in for the models: an encoder that gives back its input, and notes its length."""

    def __init__(self):
        self.encoder, self.lengths = self, []

    def run(self, _, inputs):
        self.lengths.append(len(inputs["spectrum"]))
        return [inputs["spectrum"]] * 2


@settings(max_examples=25)
@given(st.integers(1, 1500))
def test_speech_of_any_length_is_heard_whole_in_pieces_of_bounded_length(count):
    samples = np.random.default_rng(count).normal(0, 0.1, 320 * count).astype(np.float32)
    encoded = Encoded.of(samples, slice(0, count), models := Echo())
    assert (encoded.features == encoder_inputs(samples, slice(0, count))).all()
    assert max(models.lengths) <= PIECE_STEPS + 3 * CONTEXT_STEPS
