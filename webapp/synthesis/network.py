"""The network that gives each frame its spectrum, and the meaning of its outputs."""

from collections.abc import Mapping

import numpy as np

from webapp.audio import Floats
from webapp.scoring.networks import TrainedLayers, step_network
from webapp.synthesis.vocoder import ENVELOPE_HZ, PERIODICITY_HZ

# It sees 0.17 s each way, which is about half a syllable of the words that it learns from.
SPACINGS = (1, 2, 4, 0, 1, 2, 4, 0, 1, 0, 1)
ENVELOPE = slice(0, len(ENVELOPE_HZ))
PERIODICITY = slice(ENVELOPE.stop, ENVELOPE.stop + len(PERIODICITY_HZ))
VOICING = PERIODICITY.stop
OUTPUTS = VOICING + 1
# An envelope output of 1 is this far above the speaker's mean spectrum.
UNIT_DB = 15.0
# The Chao levels that it is shown. Below them the speaker creaks, and the pitch is not sure.
LEVELS = (0.8, 6.0)


def predict(model: Mapping[str, Floats], inputs: Floats) -> tuple[Floats, Floats, Floats]:
    """For each frame: the envelope in dB, the periodicity, and the probability of voicing."""
    outputs = step_network(TrainedLayers(model), inputs, SPACINGS)
    return (
        model["mean_db"] + UNIT_DB * outputs[:, ENVELOPE],
        np.clip(outputs[:, PERIODICITY], 0, 1),
        (1 + np.tanh(outputs[:, VOICING] / 2)) / 2,
    )
