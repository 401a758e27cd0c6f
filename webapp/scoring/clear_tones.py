"""The least that a tone must do in a line that people copy.

Late in a sentence, natives sink and flatten their tones: a second tone may hardly rise. Listeners
fill that in, but a learner who copies it learns nothing. So a learnt shape that falls short of
these marks is bent until it meets them, and one that meets them is left as it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.mandarin.pinyin import NEUTRAL


@dataclass(frozen=True)
class Bounds:
    """The lengths allowed for a rime, and the Chao levels allowed at each share of the way."""

    length_s: tuple[float, float]
    marks: dict[float, tuple[float, float]]


HIGH = {0.2: (4.3, 5.0), 0.9: (4.4, 5.0)}
RISING = {0.1: (2.3, 3.1), 0.4: (2.4, 3.0), 0.7: (3.3, 5.0), 1.0: (4.3, 5.0)}
FALLING = {0.2: (4.6, 5.0), 1.0: (1.0, 1.5)}
LIGHT = {0.4: (1.0, 3.6), 1.0: (1.0, 2.9)}
# Within a phrase, a third tone only falls, and a fourth stops short of the floor.
WITHIN = {
    1: Bounds((0.17, 0.4), HIGH),
    2: Bounds((0.19, 0.4), RISING),
    3: Bounds((0.2, 0.4), {0.2: (1.8, 2.4), 0.7: (1.0, 1.3), 1.0: (1.0, 1.1)}),
    4: Bounds((0.17, 0.4), {**FALLING, 1.0: (1.0, 2.3)}),
    NEUTRAL: Bounds((0.09, 0.13), LIGHT),
}
FINAL = {
    1: Bounds((0.28, 0.5), HIGH),
    2: Bounds((0.3, 0.5), RISING),
    3: Bounds((0.34, 0.5), {0.1: (2.0, 2.6), 0.3: (1.4, 2.0), 0.6: (1.0, 1.0), 1.0: (1.6, 1.8)}),
    4: Bounds((0.25, 0.4), FALLING),
    NEUTRAL: Bounds((0.12, 0.18), LIGHT),
}
ALONE = {
    1: Bounds((0.38, 0.5), HIGH),
    2: Bounds((0.38, 0.5), RISING),
    3: Bounds((0.48, 0.6), {0.1: (2.0, 2.5), 0.4: (1.0, 1.1), 0.6: (1.0, 1.1), 1.0: (3.0, 3.6)}),
    4: Bounds((0.3, 0.4), FALLING),
    NEUTRAL: Bounds((0.12, 0.19), {0.1: (2.8, 3.2), 1.0: (1.8, 2.4)}),
}
# A neutral tone takes its height from the tone before, so it moves by this share of that tone's
# bend. After a third tone it is the rise, and stays where it is.
NEUTRAL_FOLLOWS = 0.7


def bounds_of(tones: Sequence[int], final: Sequence[bool]) -> list[Bounds]:
    """Each syllable's bounds. A `final` syllable comes before a pause or the end."""
    return [
        (ALONE if opens and closes else FINAL if closes else WITHIN)[tone]
        for tone, opens, closes in zip(tones, [True, *final], final, strict=False)
    ]


def clear_levels(
    levels: NDArray[np.float64], tones: Sequence[int], bounds: Sequence[Bounds]
) -> NDArray[np.float64]:
    """Each row of levels, bent to its marks."""
    shares = np.linspace(0, 1, levels.shape[1])
    bends = np.zeros_like(levels)
    for index, marks in enumerate(each.marks for each in bounds):
        if index and marks is LIGHT:
            if tones[index - 1] == 3:
                continue
            bends[index] = NEUTRAL_FOLLOWS * bends[index - 1, -1]
        reached = np.interp(list(marks), shares, levels[index] + bends[index])
        short = np.clip(reached, *np.transpose(list(marks.values()))) - reached
        bends[index] += np.interp(shares, list(marks), short)
    return np.asarray(np.clip(levels + bends, 1, 5))
