"""Tang and Yin's seven features of a neutral syllable (section 4.1), and its class (4.2)."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from webapp.audio.pitch import to_hz
from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.scoring.papers.pitch_range import voiced_contour
from webapp.scoring.segmentation import Segmented
from webapp.scoring.voice import VoiceProfile

# Columns of the features: the preceding syllable's last pitch, then these, then four more points.
LENGTH_RATIO, START = 1, 2

# A class is (preceding tone as spoken, own tone). The paper has no 3+3, since sandhi makes it 2+3.
NeutralClass = tuple[int, int | None]
PAPER_CLASSES = tuple(pair for pair in product(FULL_TONES, FULL_TONES) if pair != (3, 3))
# Four more, in which any full tone is wrong, serve the syllables that the paper leaves out.
CLASSES: tuple[NeutralClass, ...] = (*PAPER_CLASSES, *product(FULL_TONES, [None]))


def musical_scale(f0_hz: ArrayLike) -> Doubles:
    """Semitones, with 320 Hz at 50."""
    return np.asarray(12 * np.log2(np.divide(f0_hz, 320)) + 50)


def normalised(f0_hz: ArrayLike, voice: VoiceProfile) -> Doubles:
    """The musical scale in proportion to a range: 1 at its bottom and 6 at its top."""
    low, high = musical_scale(voice.hz([1, 5]))
    return np.asarray((musical_scale(f0_hz) - low) / (high - low) * 5 + 1)


def five_points(contour: Doubles) -> Doubles:
    """The two ends, and a point at each quarter between them.

    If the highest or lowest value between the neighbouring quarters lies within an eighth of the
    length from a point, the point takes it; of two such, the nearer. Otherwise it takes the mean
    of the values one frame before and one frame after.
    """
    frames = np.arange(len(contour))
    quarter = frames[-1] / 4
    points = [contour[0]]
    for place in quarter * np.arange(1, 4):
        distance = np.abs(frames - place)
        period = contour[distance <= quarter]
        extreme = np.isin(contour, [period.max(), period.min()] if len(period) else [])
        near = np.flatnonzero(extreme & (distance <= quarter / 2))
        if len(near):
            points.append(contour[near[distance[near].argmin()]])
        else:
            points.append(np.interp([place - 1, place + 1], frames, contour).mean())
    return np.array([*points, contour[-1]])


def features_of(segmented: Segmented, before: Sequence[int], voice: VoiceProfile) -> Doubles:
    """The seven features of the syllable that follows the tones `before`, not all neutral.

    In a run of neutral tones, each one's length is measured against the full syllable that leads
    the run.
    """
    index = len(before)
    preceding, own = (
        normalised(to_hz(voiced_contour(rime, voice)), voice)
        for rime in segmented.rimes[index - 1 : index + 1]
    )
    lengths = segmented.spans[:, 2] - segmented.spans[:, 0]
    leader = max(i for i, tone in enumerate(before) if tone != NEUTRAL)
    return np.array([preceding[-1], lengths[leader] / lengths[index], *five_points(own)])


def class_of(before: Sequence[int], own: int | None) -> NeutralClass:
    """The class of a syllable with this own tone, or none, after tones that are not all neutral.

    A third tone that stays low before its like (奶奶) is treated as before a particle. A preceding
    neutral stands in for the full tone that ends where it does: high after tone 3, otherwise low.
    """
    preceding = before[-1]
    if preceding == NEUTRAL:
        preceding = 2 if before[-2] == 3 else 4
    return (preceding, own) if (preceding, own) in CLASSES else (preceding, None)
