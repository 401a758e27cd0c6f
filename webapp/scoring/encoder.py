"""What the fine-tuned Whisper encoder hears in a recording, whatever it should say."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from webapp.audio import Floats
from webapp.scoring.features import encoder_inputs
from webapp.scoring.store import ModelStore

# Attention costs the square of its length, and the encoder learnt from a few seconds at a time.
# So longer speech goes in pieces, each with some of its neighbours to listen to.
PIECE_STEPS = 200
CONTEXT_STEPS = 25


@dataclass(frozen=True)
class Encoded:
    """A row for each of the recording's `steps` that the encoder heard.

    `sounds` are logits of the phones and of an onset, as the aligner's are. `features` are for
    the tone network.
    """

    steps: slice
    sounds: Floats
    features: Floats

    @classmethod
    def of(cls, samples: Floats, steps: slice, models: ModelStore) -> Encoded:
        """Listen to these steps."""
        spectrum = encoder_inputs(samples, steps)
        pieces = []
        for heard, kept in _pieces(len(spectrum)):
            outputs = models.encoder.run(None, {"spectrum": spectrum[heard]})
            pieces.append([output[kept] for output in outputs])
        sounds, features = map(np.vstack, zip(*pieces, strict=True))
        return cls(steps, sounds, features)

    def features_in(self, window: slice) -> Floats:
        """The features of the recording's steps in `window`; the nearest, for any not heard."""
        rows = np.arange(window.start, window.stop) - self.steps.start
        return np.asarray(self.features.take(rows, axis=0, mode="clip"))


def _pieces(count: int) -> Iterator[tuple[slice, slice]]:
    """Equal pieces: the rows to hear, and which of those to keep."""
    number = max(-(-(count - 2 * CONTEXT_STEPS) // PIECE_STEPS), 1)
    for index in range(number):
        start, end = count * index // number, count * (index + 1) // number
        first = max(start - CONTEXT_STEPS, 0)
        yield slice(first, end + CONTEXT_STEPS), slice(start - first, end - first)
