"""The tones as phonetics describes them, with the spread found between speakers.

Shapes are Chao levels through a rime. They let any recorded syllable be given any tone, so the
network meets every tone on every voice, and cannot learn the word instead.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import NEUTRAL

Range = tuple[float, float]

# By the preceding tone: a neutral syllable's starting level, its change of level, and its peak
# loudness in dB against the preceding syllable.
NEUTRAL_SHAPES: dict[int, tuple[Range, Range, Range]] = {
    1: ((2.0, 3.7), (-1.9, -0.5), (-14, -2)),
    2: ((2.8, 4.7), (-2.3, -0.6), (-10, 0)),
    3: ((2.4, 3.9), (-0.5, 0.9), (-7, 2)),
    4: ((1.0, 2.2), (-0.9, 0.0), (-17, -4)),
    NEUTRAL: ((1.3, 3.2), (-1.2, 0.0), (-9, 0)),
}
NEUTRAL_LENGTH: Range = (0.3, 0.75)
# By the preceding tone: where natives' neutral syllables start, and the level that they drift to.
NEUTRAL_DRIFTS: dict[int, tuple[Range, Range]] = {
    1: ((1.7, 4.3), (0.9, 2.8)),
    2: ((2.4, 5.0), (1.0, 3.3)),
    3: ((1.4, 3.8), (2.4, 4.1)),
    4: ((0.9, 2.7), (0.8, 1.9)),
    NEUTRAL: ((1.0, 4.0), (0.9, 2.6)),
}
LOOSE_NEUTRAL_LENGTH: Range = (0.35, 0.95)
SLOW_FRAMES = 28
FINAL_LENGTHS: dict[int, Range] = {1: (0.75, 1.5), 2: (0.8, 1.5), 3: (0.85, 1.6), 4: (0.55, 1.3)}


def neutral_shape(after: int, frames: int, rng: np.random.Generator) -> Doubles:
    """A neutral syllable after the given tone."""
    start, change, _ = NEUTRAL_SHAPES[after]
    progress = np.linspace(0, 1, frames) ** rng.uniform(0.6, 1.3)
    return rng.uniform(*start) + rng.uniform(*change) * progress


def loose_neutral_shape(after: int, frames: int, rng: np.random.Generator) -> Doubles:
    """A neutral syllable as natives vary it: the preceding tone runs on, and the voice settles."""
    start, goal = (rng.uniform(*levels) for levels in NEUTRAL_DRIFTS[after])
    if after != 3:
        goal = min(goal, start)
    progress = np.linspace(0, 1, frames)
    settled = 1 - np.exp(-((progress / rng.uniform(0.25, 0.8)) ** rng.uniform(1, 2.2)))
    ending = rng.uniform(-1.1, 0.2) if after == 3 else rng.uniform(-0.3, 0.6)
    return np.asarray(start + (goal - start) * settled + ending * progress**3)


def beyond_neutral(levels: Doubles, after: int) -> float:
    """How many levels a contour strays, at its furthest, outside every `neutral_shape`."""
    start, change, _ = NEUTRAL_SHAPES[after]
    low, high = np.array(start)[:, None] + np.outer(change, np.linspace(0, 1, len(levels)))
    return float(gaussian_filter1d(np.maximum(low - levels, levels - high), 1.5).max())


def full_shape(
    tone: int, frames: int, rng: np.random.Generator, *, after: int | None, final: bool
) -> Doubles:
    """A full tone. `after` is the preceding tone, None at the start."""
    between = rng.uniform
    alone = after is None and final
    if tone == 1:
        height = between(4.3, 5.0) - (between(0, 0.7) if after in (3, 4) else 0)
        lead = between(0, 0.6) if after in (3, 4) else between(-0.2, 0.2)
        knots = [(0.0, height - lead), (0.25, height), (1.0, height + between(-0.22, 0.18))]
    elif tone == 2:
        low = between(2.2, 3.0) if after is None else between(1.3, 2.8)
        lead = between(0.2, 1.3) if after in (1, 2) else between(-0.1, 0.5)
        rise = between(1.6, 3.0) if alone else between(1.1, 2.7)
        turn = between(0.1, 0.35) if alone else between(0.15, 0.45)
        if frames > SLOW_FRAMES and rng.random() < 0.3:
            # A slow, careful second tone lingers in its dip, but is no deeper, and ends high.
            lead, turn, rise = between(0.2, 0.9), between(0.35, 0.55), max(rise, 4.4 - low)
        knots = [(0.0, low + lead), (turn, low), (turn + 0.2, low + 0.2 * rise), (1.0, low + rise)]
    elif tone == 3:
        low = between(0.5, 1.3)
        start = low + (between(1.0, 2.4) if after in (1, 2) or alone else between(0.4, 1.7))
        if final and rng.random() < 0.15:
            # The textbook's 214, which teachers model and learners copy.
            knots = [(0.0, low + between(1.0, 1.9)), (between(0.38, 0.6), low)]
            knots.append((1.0, low + between(2.0, 3.3)))
        elif rng.random() < (0.6 if final else 0.15):
            turn = between(0.45, 0.78)
            floor = between(0.35 if alone else 0.22, min(turn - 0.05, 0.55))
            end = low + between(0.6, 2.8 if final and turn > 0.55 else 1.8)
            knots = [(0.0, start), (floor, low), (turn, low + 0.1), (1.0, end)]
        else:
            knots = [(0.0, start), (between(0.3, 0.8), low + between(0, 0.3)), (1.0, low)]
    else:
        peak = between(4.6, 5.6) - (between(0.2, 1.1) if after == 4 else 0)
        end = between(0.7, 2.2) if final else between(1.3, 3.2)
        lead = between(0, 0.6) if after == 3 else between(-0.25, 0.3)
        floor = between(0.75, 0.99)
        knots = [(0.0, peak - lead), (between(0.05, 0.35), peak), (floor, end + 0.15), (1.0, end)]
    times, levels = np.array(knots).T
    line = np.interp(np.linspace(0, 1, frames), times, levels)
    return np.asarray(gaussian_filter1d(line, frames / 14, mode="nearest"))
