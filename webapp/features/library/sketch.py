"""A target's melody as SVG paths, in a box 160 wide whose levels 5 to 1 lie at y = 10 to 70."""

import numpy as np

from webapp.mandarin.target import Target
from webapp.scoring.melody import target_melody

WIDTH = 160
MARGIN = 12
GAP_S = 0.06  # Keeps the round ends of two thick lines apart.
MOST_PX_PER_S = 230


def sketch(target: Target) -> list[str]:
    """A path for each syllable, centred, and on one time scale."""
    melody = target_melody(target)
    length_s = melody[-1].end_s + GAP_S * (len(melody) - 1)
    px_per_s = min((WIDTH - 2 * MARGIN) / length_s, MOST_PX_PER_S)
    left = (WIDTH - length_s * px_per_s) / 2
    paths = []
    for index, contour in enumerate(melody):
        times_s = np.linspace(contour.start_s, contour.end_s, len(contour.levels)) + index * GAP_S
        points = (
            f"{left + time_s * px_per_s:.1f} {85 - 15 * min(max(level, 0.7), 5.3):.1f}"
            for time_s, level in zip(times_s, contour.levels, strict=True)
            if level is not None
        )
        paths.append("M" + "L".join(points))
    return paths
