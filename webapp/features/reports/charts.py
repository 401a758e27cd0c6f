"""Scales and paths for the report's SVG. The templates draw them, and add the words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from webapp.audio.frames import HOP_S
from webapp.audio.resynthesis import Doubles
from webapp.features.reports.speech import SaidSyllable, Speech
from webapp.features.reports.visits import Assessment

# The pitch axis is never narrower than an octave, so a flat voice is drawn flat.
LEAST_REACH_ST = 6.0


@dataclass(frozen=True)
class Axis:
    """Maps `low` to the position `start`, and `high` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (float(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, most: int = 8) -> list[float]:
        """Round values along it, with at most so many steps."""
        least = (self.high - self.low) / most
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [round(count * step, 6) for count in counts]


PER_CENT = Axis(0, 1, 0, 100)


@dataclass(frozen=True)
class Plane:
    """Two axes, in the units of a viewBox."""

    x: Axis
    y: Axis

    def path(self, points: Iterable[Doubles]) -> str:
        """A line through rows of (x, y), broken wherever y is NaN."""
        commands, pen = [], "M"
        for x, y in points:
            if math.isnan(y):
                pen = "M"
            else:
                commands.append(f"{pen}{self.x(x)} {self.y(y)}")
                pen = " "
        return "".join(commands)


def contour(said: SaidSyllable, speech: Speech) -> Doubles:
    """Seconds into the rime, against semitones about the middle of the voice."""
    pitch_st = said.rime.pitch_st - speech.centre_st
    return np.column_stack([np.arange(len(pitch_st)) * HOP_S, pitch_st])


def contour_plane(speech: Speech) -> Plane:
    """Shared by the four tones, with room for every contour."""
    pitch_st = np.concatenate([said.voiced_st for said in speech.pitched])
    reach_st = _reach(pitch_st - speech.centre_st)
    return Plane(length_axis(speech, 26, 172), Axis(-reach_st, reach_st, 148, 6))


def ellipse_plane(speech: Speech) -> Plane:
    """One scale both ways, with room for every point and ellipse."""
    outlines = [ellipse.outline() for ellipse in speech.space.ellipses.values()]
    reach_st = _reach(np.concatenate([*speech.space.points.values(), *outlines]))
    return Plane(Axis(-reach_st, reach_st, 44, 334), Axis(-reach_st, reach_st, 296, 6))


def length_axis(speech: Speech, start: float = 0, end: float = 100) -> Axis:
    """From zero to past the longest rime."""
    return Axis(0, math.ceil(10 * speech.lengths_s.max()) / 10, start, end)


def range_axis(ranges_st: Iterable[float]) -> Axis:
    """From zero to an octave or past the widest voice, in per cent of a strip."""
    return Axis(0, math.ceil(max(2 * LEAST_REACH_ST, *ranges_st)), 0, 100)


def age_axis(assessments: Sequence[Assessment]) -> tuple[Axis, list[float]]:
    """In per cent of the width, with each visit's hearing age, or its age if it has none."""
    months = [
        each.visit.child.age_months(each.visit.day)
        if each.hearing_age_months is None
        else each.hearing_age_months
        for each in assessments
    ]
    margin = max(0.08 * (months[-1] - months[0]), 1)
    return Axis(months[0] - margin, months[-1] + margin, 0, 100), months


def _reach(values_st: Doubles) -> float:
    return max(float(np.abs(values_st).max()) + 0.5, LEAST_REACH_ST)
