"""Run with `pytest -m training`, which needs the `train` extra."""

import numpy as np
import pytest
from click.testing import CliRunner

from webapp.audio.spectrum import mel_spectrum
from webapp.cli import tonetrace
from webapp.mandarin.target import parse_target
from webapp.scoring.melody import phrase_melody
from webapp.scoring.store import ModelStore
from webapp.synthesis.speech import speak_melody
from webapp.training.corpus import read_corpus

pytestmark = pytest.mark.training


@pytest.fixture
def manifest(corpus, tmp_path):
    header, *rows = (corpus / "manifest.tsv").read_text("utf-8").splitlines()
    own = [f"{corpus}/{row}" for row in rows if row.startswith("yue-tan/")][::25]
    (tmp_path / "manifest.tsv").write_text("\n".join([header, *own]), "utf-8")
    return tmp_path / "manifest.tsv"


def train_voice(manifest, speaker):
    options = ["--speaker", speaker, "--out", str(manifest.parent), "--epochs", "6"]
    return CliRunner().invoke(tonetrace, ["train-voice", str(manifest), *options])


def test_a_few_words_train_a_voice_that_sounds_like_the_built_in_one(manifest):
    result = train_voice(manifest, "yue-tan")
    assert result.exit_code == 0, result.output

    melody, models = phrase_melody(parse_target("shi2 jian1")), ModelStore(manifest.parent)

    def spectrum(pinyin, **options):
        samples = speak_melody(parse_target(pinyin), melody, **options).samples
        return np.maximum(mel_spectrum(samples), -70)

    own = spectrum("shi2 jian1", models=models)
    same, other = (np.abs(own - spectrum(each)).mean() for each in ("shi2 jian1", "ma2 lu1"))
    assert same < 0.6 * other


def test_an_unknown_speaker_is_named(manifest):
    assert "“nobody” has 0" in train_voice(manifest, "nobody").output


def test_a_few_words_train_a_melody(manifest):
    from webapp.training.phrasing import fit_phrasing
    from webapp.training.pipeline import aligned_utterances

    clips, rng = read_corpus(manifest).split("train"), np.random.default_rng(0)
    models = ModelStore(manifest.parent)
    models.save("phrasing", fit_phrasing(aligned_utterances(clips, rng), clips, rng))
    # No bound holds an onset's length, so this can only have been learnt.
    hiss_s, stop_s = (
        phrase_melody(parse_target(pinyin), models=models).times_s[0, 1]
        for pinyin in ("shi2 jian1", "da4 jia1")
    )
    assert hiss_s > 1.5 * stop_s
