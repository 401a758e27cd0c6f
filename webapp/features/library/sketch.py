"""A target's melody as SVG paths, in a box 160 wide whose levels 5 to 1 lie at y = 10 to 70."""

import numpy as np

from webapp.mandarin.target import Target
from webapp.scoring.melody import target_melody

WIDTH = 160
MARGIN = 12
MOST_PX_PER_S = 230


def sketch(target: Target) -> list[str]:
    """One connected path up to each pause, centred, and on one time scale."""
    melody = target_melody(target)
    length_s = melody[-1].end_s - melody[0].start_s
    px_per_s = min((WIDTH - 2 * MARGIN) / length_s, MOST_PX_PER_S)
    left = (WIDTH - length_s * px_per_s) / 2
    runs: list[list[str]] = [[]]
    for syllable, contour in zip(target.syllables, melody, strict=True):
        times_s = np.linspace(contour.start_s, contour.end_s, len(contour.levels))
        runs[-1] += (
            f"{left + time_s * px_per_s:.1f} {85 - 15 * min(max(level, 0.7), 5.3):.1f}"
            for time_s, level in zip(times_s - melody[0].start_s, contour.levels, strict=True)
            if level is not None
        )
        if syllable.pause:
            runs.append([])
    return ["M" + "L".join(points) for points in runs if points]
