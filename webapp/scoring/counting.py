"""How many syllables a recording holds, whatever they should have been."""

from webapp.audio import Floats
from webapp.scoring.alignment import Posteriors
from webapp.scoring.features import Sound
from webapp.scoring.networks import TrainedLayers
from webapp.scoring.store import installed_models


def count_syllables(samples: Floats) -> float:
    """The expected number of syllable onsets, so not a whole number."""
    aligner = TrainedLayers(installed_models()["aligner"])
    return float(Posteriors.of(Sound.of(samples), aligner).onsets.sum())
