"""Repeat Xu's experiment on the isolated syllables of a corpus's `train` split.

python scripts/xu_experiment.py MANIFEST docs/xu-sweeps.png
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from webapp.audio.pitch import to_hz
from webapp.audio.resynthesis import Doubles
from webapp.mandarin.pinyin import FULL_TONES
from webapp.messages import InputError
from webapp.scoring.contours import Rime
from webapp.scoring.papers import xu
from webapp.scoring.papers.pitch_range import pitch_range, voiced_contour
from webapp.scoring.segmentation import Segmented, segment
from webapp.scoring.store import installed_models
from webapp.training.corpus import Clip, read_corpus
from webapp.training.report import table

Mask = NDArray[np.bool_]
Size = tuple[int, int]  # inputs, hidden units

TOKENS = 540
PAPER = (xu.INPUTS, xu.HIDDEN_UNITS)
SWEPT = range(1, 17)
SWEEPS = {
    f"Hidden units, with {xu.INPUTS} inputs": [(xu.INPUTS, units) for units in SWEPT],
    f"Inputs, with {xu.HIDDEN_UNITS} hidden units": [(count, xu.HIDDEN_UNITS) for count in SWEPT],
}
SHOWN = [PAPER, (1, 6), (2, 6), (4, 6), (16, 6), (10, 1), (10, 2), (10, 4), (10, 16)]
COLOURS = {"Hz": "#c2410c", "semitones": "#1d4ed8"}
LINES = {"token": "-", "speaker": "--"}


@dataclass(frozen=True)
class Tokens:
    """Contours in each unit, with their tones and speakers."""

    contours: dict[str, list[Doubles]]
    tones: NDArray[np.int_]
    speakers: NDArray[np.str_]


@click.command(help=__doc__)
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("picture", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--runs", type=click.IntRange(1), default=10, show_default=True)
def main(manifest: Path, picture: Path, runs: int) -> None:
    threadpool_limits(1)
    rng = np.random.default_rng(0)
    try:
        tokens = draw_tokens(read_corpus(manifest).split("train"), rng)
    except InputError as error:
        raise click.ClickException(str(error)) from error
    groups = {"token": np.arange(len(tokens.tones)), "speaker": tokens.speakers}
    splits = {by: [two_thirds(each, rng) for _ in range(runs)] for by, each in groups.items()}
    sizes = sorted({size for sweep in SWEEPS.values() for size in sweep})
    results = {
        (unit, by, size): np.array([run(tokens, unit, size, split, rng) for split in splits[by]])
        for unit, by, size in tqdm(list(product(COLOURS, LINES, sizes)), mininterval=5)
    }
    conditions = list(product(COLOURS, LINES))
    rows = [
        [*size, tested, *(summary(results[*each, size][:, column]) for each in conditions)]
        for size, tested, column in [(PAPER, "training", 0), *((s, "unseen", 1) for s in SHOWN)]
    ]
    print(f"{len(tokens.tones)} tokens from {', '.join(np.unique(tokens.speakers))}")
    names = [f"{unit}, by {by}" for unit, by in conditions]
    print(table(["Inputs", "Hidden", "Tokens", *names], rows))
    plot(results).savefig(picture, dpi=110)


def draw_tokens(clips: list[Clip], rng: np.random.Generator) -> Tokens:
    """As many of each tone from each speaker. Semitones are about the middle of their range."""
    stock = defaultdict(list)
    for clip in clips:
        if len(clip.tones) == 1 and clip.tones[0] in FULL_TONES:
            stock[clip.speaker, clip.tones[0]].append(clip)
    if len({speaker for speaker, _ in stock}) < 2:
        raise InputError("The train split needs isolated syllables from at least two speakers.")
    heard: dict[str, list[tuple[int, Rime]]] = defaultdict(list)
    for (speaker, tone), own in stock.items():
        for clip in (own[i] for i in rng.permutation(len(own))[: max(TOKENS // len(stock), 1)]):
            segmented = segment(clip.samples(), clip.spellings, installed_models())
            if isinstance(segmented, Segmented):
                heard[speaker].append((tone, segmented.rimes[0]))
    contours, tones, speakers = defaultdict(list), [], []
    for speaker, said in heard.items():
        voice = pitch_range([rime for _, rime in said], None)[0]
        for tone, rime in said:
            pitch_st = voiced_contour(rime, voice)
            contours["Hz"].append(to_hz(pitch_st))
            contours["semitones"].append(pitch_st - voice.centre_st)
            tones.append(tone)
            speakers.append(speaker)
    return Tokens(contours, np.array(tones), np.array(speakers))


def two_thirds(groups: NDArray[np.generic], rng: np.random.Generator) -> Mask:
    """The tokens of a random two thirds of the groups."""
    names = np.unique(groups)
    return np.isin(groups, rng.permutation(names)[: round(len(names) * 2 / 3)])


def run(
    tokens: Tokens, unit: str, size: Size, training: Mask, rng: np.random.Generator
) -> tuple[float, float]:
    """Per cent correct on the training tokens and on the others."""
    inputs = np.array([xu.midpoints(contour, size[0]) for contour in tokens.contours[unit]])
    network = xu.fit_network(inputs[training], tokens.tones[training], rng, units=size[1])
    right = tokens.tones == xu.recognised(network(inputs))
    return 100 * right[training].mean(), 100 * right[~training].mean()


def summary(percents: Doubles) -> str:
    return f"{percents.mean():.1f} ± {percents.std():.1f}"


def plot(results: dict[tuple[str, str, Size], Doubles]) -> Figure:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (title, sweep) in zip(panels, SWEEPS.items(), strict=True):
        for (unit, colour), (by, line) in product(COLOURS.items(), LINES.items()):
            means = [results[unit, by, size][:, 1].mean() for size in sweep]
            axes.plot(SWEPT, means, line, color=colour, marker=".", label=f"{unit}, split by {by}")
        axes.axhline(25, color="grey", linestyle=":", label="chance")
        axes.set(xlabel=title, xticks=SWEPT, ylim=(0, 100))
        axes.grid(axis="y", alpha=0.3)
    panels[0].set_ylabel("Unseen tokens correct, %")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure


if __name__ == "__main__":
    main()
