"""From a corpus to the voice's model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from webapp.messages import InputError
from webapp.training.corpus import Clip
from webapp.training.pipeline import aligned_utterances
from webapp.training.voice.fitting import fit_voice
from webapp.training.voice.recordings import SpokenWord

LEAST_CLIPS = 100


def trained_voice(
    clips: Sequence[Clip], speaker: str, epochs: int, seed: int
) -> dict[str, NDArray[Any]]:
    """The voice of one speaker. The other speakers' clips only help to find the phones' times."""
    count = sum(clip.speaker == speaker for clip in clips)
    if count < LEAST_CLIPS:
        raise InputError(
            "A voice needs at least %(least)d train clips, and “%(name)s” has %(count)d.",
            least=LEAST_CLIPS,
            name=speaker,
            count=count,
        )
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    own = [each for each in aligned_utterances(clips, rng) if each.speaker == speaker]
    words = [word for each in tqdm(own, "Spectra", mininterval=2) if (word := SpokenWord.of(each))]
    if not words:
        raise InputError("No clip of “%(name)s” is unbroken speech with a pitch.", name=speaker)
    return fit_voice(words, epochs, rng)
