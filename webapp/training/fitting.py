"""Gradient descent for the networks in `webapp.scoring.networks`. Needs the `train` extra."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from tqdm import tqdm

from webapp.audio import Floats
from webapp.scoring.networks import WIDEST_SPACING, Array

BATCH_STEPS = 4096
LEARNING_RATE = 2.5e-3
WARM_UP_BATCHES = 30
# Half precision is several times as fast where the processor has it, and very slow elsewhere.
_HAS_HALF = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
PRECISION = torch.bfloat16 if _HAS_HALF else torch.float32


class LearningLayers:
    """A `Layer` in PyTorch. Weights are made at first use, as wide as `widths` says.

    Examples are packed end to end with gaps; `present` holds a 0 for each row of a gap, so that
    a convolution sees zeros beyond an example's ends, as it will in use.
    """

    def __init__(self, widths: dict[str, int], *, dropout: float = 0.0) -> None:
        self.widths = widths
        self.dropout = dropout
        self.weights: dict[str, Array] = {}
        self.present: dict[str, Array] = {}

    def __call__(self, name: str, rows: Array, spacing: int) -> Array:
        level = name.split("_")[0]
        if f"{name}_weight" not in self.weights:
            outputs = self.widths.get(name, self.widths[level])
            inputs = rows.shape[1] * (3 if spacing else 1)
            scale = (0.5 if name[-1].isdigit() else 1) / inputs**0.5
            weight = torch.randn(outputs, inputs) * scale
            self.weights[f"{name}_weight"] = weight.requires_grad_()
            self.weights[f"{name}_bias"] = torch.zeros(outputs, requires_grad=True)
        weight, bias = (self.weights[f"{name}_{part}"].to(PRECISION) for part in ("weight", "bias"))
        rows = rows.to(PRECISION)
        if level == "syllable" and name != "syllable_in":
            rows = functional.dropout(rows, self.dropout)
        if not spacing:
            return functional.linear(rows, weight, bias)
        image = (rows * self.present[level].to(PRECISION))[None, None].permute(0, 3, 1, 2)
        kernel = weight.view(len(weight), 1, 3, -1).permute(0, 3, 1, 2)
        result = functional.conv2d(image, kernel, bias, padding=(0, spacing), dilation=(1, spacing))
        return result.permute(0, 2, 3, 1).reshape(len(rows), -1)


def batches(
    lengths: Sequence[int], epochs: int, rng: np.random.Generator, *, rows: int = BATCH_STEPS
) -> list[list[int]]:
    """Shuffled indices in groups that fill so many rows, gaps included."""
    groups: list[list[int]] = [[]]
    used = 0
    for _ in range(epochs):
        for index in rng.permutation(len(lengths)).tolist():
            used += lengths[index] + WIDEST_SPACING
            if used > rows:
                groups.append([])
                used = lengths[index] + WIDEST_SPACING
            groups[-1].append(index)
    return groups


def pack(
    arrays: Sequence[NDArray[Any]], *, gap: int = WIDEST_SPACING, rows: int = BATCH_STEPS
) -> tuple[Array, Array]:
    """Arrays end to end with gaps of zeros, and a column that is 1 outside the gaps."""
    packed = np.zeros((rows, *arrays[0].shape[1:]), arrays[0].dtype)
    present = np.zeros((rows, 1), np.float32)
    for array, start in zip(arrays, starts(arrays, gap), strict=True):
        packed[start : start + len(array)] = array
        present[start : start + len(array)] = 1
    return torch.from_numpy(packed), torch.from_numpy(present)


def starts(arrays: Sequence[NDArray[Any]], gap: int = WIDEST_SPACING) -> Iterator[int]:
    """The row at which `pack` puts each array."""
    start = 0
    for array in arrays:
        yield start
        start += len(array) + gap


def fit[Batch](
    layers: LearningLayers,
    loss_of: Callable[[Batch], Array],
    groups: Sequence[Batch],
    title: str,
    also: Sequence[tuple[list[Array], float]] = (),
) -> dict[str, Floats]:
    """Minimise the loss over the batches once through, and return the layers' weights.

    `also` holds further weights to change in place, each lot with its own learning rate.
    """
    loss_of(groups[0])
    hidden = [w for name, w in layers.weights.items() if w.ndim == 2 and "_out" not in name]
    others = [w for name, w in layers.weights.items() if w.ndim == 1 or "_out" in name]
    lots = [{"params": weights, "lr": rate} for weights, rate in [(others, LEARNING_RATE), *also]]
    optimisers = [
        # Muon learns more from each batch, but always works in half precision.
        torch.optim.Muon(hidden, LEARNING_RATE, weight_decay=0.1, adjust_lr_fn="match_rms_adamw")
        if _HAS_HALF
        else torch.optim.AdamW(hidden, LEARNING_RATE, weight_decay=0.1, fused=True),
        torch.optim.AdamW(lots, betas=(0.9, 0.98), fused=True),
    ]

    def pace(done: int) -> float:
        return min((done + 1) / WARM_UP_BATCHES, 1, 1.5 * (1 - done / len(groups)))

    schedules = [torch.optim.lr_scheduler.LambdaLR(each, pace) for each in optimisers]
    everything = hidden + others + [weight for weights, _ in also for weight in weights]
    progress = tqdm(groups, title, unit="batch", mininterval=2)
    average = 0.0
    for done, group in enumerate(progress):
        loss = loss_of(group)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(everything, 1.0)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        average += (loss.item() - average) / min(done + 1, 100)
        progress.set_postfix(loss=f"{average:.3f}", refresh=False)
    return {name: weight.numpy(force=True) for name, weight in layers.weights.items()}
