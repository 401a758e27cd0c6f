"""Run with `pytest -m training`, which needs the `train` extra."""

import os
import subprocess

import pytest

from tests.support.harness import TONETRACE
from webapp.scoring.scorer import METHODS, score
from webapp.scoring.store import ModelStore
from webapp.training.corpus import read_corpus

pytestmark = pytest.mark.training


def test_a_small_corpus_trains_models_that_beat_chance_on_another_voice(corpus, tmp_path):
    header, *rows = (corpus / "manifest.tsv").read_text("utf-8").splitlines()
    manifest = tmp_path / "manifest.tsv"
    manifest.write_text("\n".join([header, *(f"{corpus}/{row}" for row in rows[::29])]), "utf-8")
    out = tmp_path / "models"
    run = subprocess.run(
        [TONETRACE, "train", manifest, "--out", out, "--leave-out", "chen-wang"],
        capture_output=True,
        text=True,
        env=os.environ | {"TQDM_DISABLE": ""},
    )
    assert run.returncode == 0, run.stderr
    assert "Tones: 100%" in run.stderr

    models = ModelStore(out)
    assert "chen-wang" not in models.speakers()
    clips = [clip for clip in read_corpus(manifest).clips if clip.speaker == "chen-wang"]
    for method in METHODS:
        passed = [
            score(c.samples(), c.target, method=method, models=models).accepted for c in clips
        ]
        assert sum(passed) > len(passed) / 2, method
