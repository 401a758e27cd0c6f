"""Scoreboards as Markdown tables."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from webapp.training.figures import EVERYONE, Scoreboard


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, padded so that it reads in a terminal too."""
    cells = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(
        f"| {' | '.join(map(str.ljust, row, widths, strict=False))} |" for row in cells
    )


def confusion_table(counts: Counter[tuple[Hashable, Hashable]]) -> str:
    """Rows are the truth, and columns the scorer's answer."""
    truths, answers = (sorted({pair[side] for pair in counts}, key=str) for side in (0, 1))
    return table(["Truth", *answers], ([t, *(counts[t, a] for a in answers)] for t in truths))


def sections(
    boards: Mapping[str, Scoreboard], boundaries_s: Mapping[str, NDArray[np.float64]]
) -> Iterator[str]:
    """The whole report: the methods side by side, then each by speaker, with its confusions."""
    keys = sorted(next(iter(boards.values())).figures, key=lambda key: key[0])
    yield "# Figures\n\nPer cent, with 95% intervals."
    rows = []
    for key in keys:
        figures = [board.figures[key][EVERYONE] for board in boards.values()]
        rows.append([*key, figures[0].trials, *figures])
    yield table(["Material", "Figure", "Trials", *boards], rows)
    if boundaries_s:
        yield "# Syllable boundaries\n\nOur end of each syllable against the corpus's phone times."
        yield table(
            [
                "Speaker",
                "Syllables",
                "Median error, ms",
                "Mean size, ms",
                "Within 50 ms",
                "Within 100 ms",
            ],
            ([speaker, *_boundary_cells(errors)] for speaker, errors in boundaries_s.items()),
        )
    for method, board in boards.items():
        for material in dict.fromkeys(material for material, _ in keys):
            yield f"# {method}: {material}"
            yield _by_speaker(board, material)
            if material in board.confusions:
                yield confusion_table(board.confusions[material])


def _boundary_cells(errors_s: NDArray[np.float64]) -> list[object]:
    errors_ms = (1000 * errors_s).round()
    shares = [f"{np.mean(np.abs(errors_ms) <= limit):.1%}" for limit in (50, 100)]
    return [
        len(errors_ms),
        f"{np.median(errors_ms):+.0f}",
        f"{np.abs(errors_ms).mean():.0f}",
        *shares,
    ]


def _by_speaker(board: Scoreboard, material: str) -> str:
    columns = {name: figures for (of, name), figures in board.figures.items() if of == material}
    speakers = sorted({who for figures in columns.values() for who in figures} - {EVERYONE})
    return table(
        ["Speaker or source", *columns],
        (
            [who, *(figures.get(who, "") for figures in columns.values())]
            for who in [*speakers, EVERYONE]
        ),
    )
