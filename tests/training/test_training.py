"""Run with `pytest -m training`, which needs the `train` extra."""

import subprocess

import numpy as np
import pytest

from tests.support.harness import TONETRACE
from webapp.scoring.encoder import Encoded
from webapp.scoring.features import tone_inputs
from webapp.scoring.networks import TrainedLayers, tone_network
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.segmentation import Segmented, segment
from webapp.scoring.store import SCORER_FILES, ModelStore, installed_models
from webapp.training.corpus import read_corpus

pytestmark = pytest.mark.training


def test_a_brief_training_makes_every_model_and_beats_chance_on_another_voice(corpus, tmp_path):
    header, *rows = (corpus / "manifest.tsv").read_text("utf-8").splitlines()
    manifest = tmp_path / "manifest.tsv"
    manifest.write_text("\n".join([header, *(f"{corpus}/{row}" for row in rows[::45])]), "utf-8")
    out = tmp_path / "models"
    options = ["--out", out, "--leave-out", "chen-wang", "--examples", "800"]
    run = subprocess.run([TONETRACE, "train", manifest, *options], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert {path.name for path in out.iterdir()} == {*SCORER_FILES, "phrasing.npz", "speakers.txt"}

    # So brief a training cannot find syllables, so each network is tried on the built-in ones'.
    models = ModelStore(out)
    assert "chen-wang" not in models.speakers()
    clips = [clip for clip in read_corpus(manifest).clips if clip.speaker == "chen-wang"]
    tones_right, phones_right = [], []
    for clip in clips:
        found = segment(samples := clip.samples(), clip.spellings, installed_models())
        if isinstance(found, Segmented):
            inputs = tone_inputs(found.sound, found.spans, None)
            layers = TrainedLayers(models["tones"])
            logits = tone_network(layers, inputs.steps, inputs.syllables, inputs.points)
            tones_right.append(logits[0, :4].argmax() + 1 == clip.tones[0])
            sounds = Encoded.of(samples, inputs.window, models).sounds
            phones_right += list(sounds[:, :-1].argmax(1) == found.alignment.phones[inputs.window])
    assert len(tones_right) > 25
    assert np.mean(tones_right) > 0.5
    assert np.mean(phones_right) > 0.25

    (out / "aligner.npz").unlink()
    for method in METHODS:
        options = {"method": method, "models": ModelStore(out), "any_word": True}
        assert any(score(c.samples(), c.target, **options).accepted for c in clips), method
