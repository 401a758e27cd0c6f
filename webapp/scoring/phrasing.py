"""The melody network: each syllable's pitch and lengths, from the tones and words around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.syllable import Syllable
from webapp.scoring.phones import PHONES, phones_of

# It sees five syllables each way.
SPACINGS = (1, 1, 0, 2, 0)
# The network gives each length as the log of its ratio to these.
USUAL_S = np.array([0.07, 0.22])
# How many syllables from an edge of the phrase its effects fade over.
EDGE_SCALES = np.array([0.5, 2, 6])
QUESTION_PARTICLES = ("吗", "嗎")


def phrase_inputs(syllables: Sequence[Syllable], tones: Sequence[int]) -> Floats:
    """A row for each syllable, as if it had the tone given."""
    count = len(syllables)
    places = np.arange(count)
    ends = np.flatnonzero([*(syllable.pause for syllable in syllables[:-1]), True])
    phrase = np.searchsorted(ends, places)
    last, first = ends[phrase], np.append(0, ends + 1)[phrase]
    distances = np.column_stack([places - first, last - places, places, count - 1 - places])
    phones = np.zeros((count, len(PHONES)))
    for row, syllable in zip(phones, syllables, strict=True):
        row[list(phones_of(syllable.spelling))] = 1
    joined = np.array([syllable.joined for syllable in syllables])
    # Only characters show for sure where words end. A lone syllable is the same without them.
    has_words = count > 1 and any(syllable.hanzi for syllable in syllables)
    columns: list[NDArray[Any]] = [
        2 * np.eye(NEUTRAL)[np.array(tones) - 1],
        phones / 2,
        np.exp(-distances[:, :, None] / EDGE_SCALES).reshape(count, -1),
        np.log(last - first + 1) / 2,
        joined,
        ~joined & has_words,
        np.array([syllables[end].hanzi in QUESTION_PARTICLES for end in last.tolist()]),
    ]
    return np.column_stack(columns).astype(np.float32)
