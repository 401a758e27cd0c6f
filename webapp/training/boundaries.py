"""Syllable boundaries against a corpus's own phone times, on speakers left out of training."""

import csv
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from webapp.scoring.features import STEP_S
from webapp.scoring.segmentation import Segmented, segment
from webapp.scoring.store import ModelStore
from webapp.training.corpus import Corpus


def boundary_errors_s(corpus: Corpus, models: ModelStore) -> dict[str, NDArray[np.float64]]:
    """For each speaker, our end of each syllable less the reference's.

    A `phones.tsv` has `path`, `end` and `phone`; a phone with a tone digit ends a syllable.
    """
    ends_s = defaultdict(list)
    for table in corpus.folder.glob("*/phones.tsv"):
        for row in csv.DictReader(table.read_text("utf-8-sig").splitlines(), delimiter="\t"):
            if any(map(str.isdigit, row["phone"])):
                ends_s[corpus.folder / row["path"]].append(float(row["end"]))
    trained_on = models.speakers()
    errors = defaultdict(list)
    for clip in corpus.clips:
        if clip.speaker not in trained_on and len(ends_s[clip.path]) == len(clip.tones):
            segmented = segment(clip.samples(), clip.spellings, models)
            if isinstance(segmented, Segmented):
                errors[clip.speaker].append(segmented.spans[:, 2] * STEP_S - ends_s[clip.path])
    return {speaker: np.concatenate(parts) for speaker, parts in errors.items()}
