"""Make many examples, on several cores. The result does not depend on how many there are."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from tqdm import tqdm

Random = np.random.Generator

LOT = 200
MOST_PROCESSES = 8  # Each holds a copy of the corpus.

_make: Callable[[Random], Any]


def make_many[T](
    make: Callable[[Random], T | None], count: int, rng: Random, title: str
) -> list[T]:
    """What `count` calls of `make` give, less the failures."""
    lots = [min(LOT, count - done) for done in range(0, count, LOT)]
    processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    results: list[T] = []
    with (
        ProcessPoolExecutor(processes, initializer=_keep, initargs=(make,)) as pool,
        tqdm(total=count, desc=title, mininterval=2) as progress,
    ):
        for made in pool.map(_lot, lots, rng.spawn(len(lots))):
            results += [each for each in made if each is not None]
            progress.update(len(made))
    return results


def _keep(make: Callable[[Random], Any]) -> None:
    global _make
    _make = make


def _lot(count: int, rng: Random) -> list[Any]:
    return [_make(rng) for _ in range(count)]
