"""Draw a result: the target's contours and the speaker's, on the five-level scale."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from webapp.mandarin.target import Target
from webapp.scoring.result import Contour, Result
from webapp.scoring.wording import VERDICT_SIGNS, tone_name

_VERDICT_COLOURS = {
    "correct": "#17753f",
    "unsure": "#5c6470",
    "faulty": "#9a6100",
    "wrong": "#bf2b2b",
}
_TARGET_STYLE = {"color": "#b9c4d2", "linewidth": 11, "label": "Target"}
_SPEAKER_STYLE = {"color": "#16407e", "linewidth": 2.5, "zorder": 3, "label": "Speaker"}


def save_plot(result: Result, target: Target, path: Path) -> None:
    """Write a picture of a scored result, in the format that the path's suffix names.

    Syllables are labelled in pinyin, since matplotlib's own font has no Chinese characters.
    """
    figure = Figure(figsize=(_width_in(result), 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    for syllable, judged in zip(target.syllables, result.syllables, strict=True):
        axes.axvspan(judged.start_s, judged.end_s, facecolor="#f2f5f9", edgecolor="white", lw=3)
        _draw(axes, judged.target, _TARGET_STYLE)
        _draw(axes, judged.contour, _SPEAKER_STYLE)
        middle = ((judged.start_s + judged.end_s) / 2, 1.0)
        verdict = f"{VERDICT_SIGNS[judged.verdict]} {judged.verdict}"
        colour = _VERDICT_COLOURS[judged.verdict]
        heard = f"heard {tone_name(judged.heard)}"
        for text, rise_pt, size_pt in ((syllable.marked, 30, 14), (verdict, 16, 10), (heard, 5, 8)):
            axes.annotate(
                text,
                middle,
                xytext=(0, rise_pt),
                xycoords=axes.get_xaxis_transform(),
                textcoords="offset points",
                horizontalalignment="center",
                fontsize=size_pt,
                color=colour if text == verdict else "#222222",
            )
    low, high = axes.get_ylim()
    axes.set(ylim=(min(low, 0.5), max(high, 5.5)), yticks=range(1, 6))
    axes.set(xlabel="Time (s)", ylabel="Pitch level (1 low, 5 high)")
    axes.grid(axis="y", color="#dde2e8")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(handles=axes.lines[:2], loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path)


def _width_in(result: Result) -> float:
    """Wide enough that the labels of the two closest syllables do not touch."""
    middles_s = [(syllable.start_s + syllable.end_s) / 2 for syllable in result.syllables]
    span_s = result.syllables[-1].end_s - result.syllables[0].start_s
    closest_s = np.diff(middles_s).min(initial=span_s)
    return float(np.clip(1 + 1.05 * span_s / closest_s, 6.4, 48))


def _draw(axes: Axes, contour: Contour, style: dict[str, object]) -> None:
    times_s = np.linspace(contour.start_s, contour.end_s, len(contour.levels))
    (line,) = axes.plot(times_s, np.array(contour.levels, dtype=float), solid_capstyle="round")
    line.set(**style)
