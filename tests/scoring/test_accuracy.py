"""The shipped models must do what docs/accuracy.md says that they do."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from webapp.scoring.scorer import DEFAULT_METHOD
from webapp.scoring.store import ModelStore, installed_models
from webapp.training.boundaries import boundary_errors_s
from webapp.training.corpus import read_corpus
from webapp.training.evaluation import Evaluation
from webapp.training.figures import EVERYONE

PAGE = (Path(__file__).parents[2] / "docs" / "accuracy.md").read_text("utf-8")
ROW = re.compile(r"^\| ([^|]+?) \| ([^|]+?) \| \d+ \| [\d.]+ \(([\d.]+)–([\d.]+)\)", re.MULTILINE)
LOWER_IS_BETTER = re.compile(
    "false accept|failed|confused|flattened|re-toned accept|passed|given a hint"
    "|(neutral|marked) wrong|refused as"
)


def test_no_figure_is_worse_than_its_documented_interval(corpus):
    speech = read_corpus(corpus / "manifest.tsv")
    evaluation = Evaluation(speech, installed_models(), [DEFAULT_METHOD])
    figures = evaluation.run(speech.split("test"))[DEFAULT_METHOD].figures
    rows = ROW.findall(PAGE)
    assert len(rows) >= 25
    worse = []
    for material, name, low, high in rows:
        percent = figures[material, name][EVERYONE].percent
        lower_is_better = LOWER_IS_BETTER.search(f"{material} {name}")
        if percent > float(high) if lower_is_better else percent < float(low):
            worse.append((material, name, percent))
    assert worse == []


def test_boundaries_lie_near_phone_times_that_training_never_sees(corpus, tmp_path):
    models = ModelStore(shutil.copytree(installed_models().folder, tmp_path / "models"))
    models.save_speakers(["nobody"])
    speech = read_corpus(corpus / "manifest.tsv")
    some = [clip for clip in speech.clips if clip.speaker == "aishell1-s0252"][::10]
    (errors_s,) = boundary_errors_s(replace(speech, clips=some), models).values()
    assert np.abs(errors_s).mean() < 0.06


def test_no_test_speaker_was_trained_on(corpus):
    speakers = {clip.speaker for clip in read_corpus(corpus / "manifest.tsv").split("test")}
    assert speakers
    assert not speakers & set(installed_models().speakers())
