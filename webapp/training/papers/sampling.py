"""Samples of a corpus in which no one voice drowns the rest."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from webapp.training.utterance import Utterance


def across_speakers(
    utterances: Sequence[Utterance], count: int, rng: np.random.Generator
) -> list[Utterance]:
    """At most `count` different utterances. Sixteen times the clips gives twice the say."""
    if len(utterances) <= count:
        return list(utterances)
    clips = Counter(u.speaker for u in utterances)
    odds = np.array([clips[u.speaker] ** -0.75 for u in utterances])
    chosen = rng.choice(len(odds), count, replace=False, p=odds / odds.sum())
    return [utterances[index] for index in chosen.tolist()]
