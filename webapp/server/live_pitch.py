"""Pitch and end-pointing for the recordings under way. This runs in the scoring processes.

The web worker keeps each recording whole, so any process can take one over.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import TTLCache

from webapp.audio import SAMPLE_RATE
from webapp.audio.live import Listener
from webapp.audio.pcm import SAMPLE_BYTES, from_pcm
from webapp.scoring.measures import measure_ahead
from webapp.scoring.mismatch import is_finished
from webapp.scoring.store import installed_models

MAX_CHUNK_BYTES = SAMPLE_RATE // 10 * SAMPLE_BYTES
MOST_TRACKED = 400  # As many as there can be sockets.
FORGET_S = 5.0  # By then the page has given up, and uploaded its recording.


class Heard(NamedTuple):
    """What a chunk adds, with None where there is no voice, and the utterance so far."""

    f0_hz: list[float | None]
    speech_start_s: float | None
    finished: bool
    utterance: slice


_tracked: TTLCache[int, tuple[Listener, bytearray]] = TTLCache(MOST_TRACKED, FORGET_S)


def begin(key: int, spellings: Sequence[str], brisk: bool, earlier: bytes, chunk: bytes) -> Heard:
    """Track a recording from this chunk on, having caught up with what came `earlier`."""
    pcm = bytearray()

    def is_whole(part: slice) -> bool:
        return is_finished(measure_ahead(from_pcm(pcm)[part], installed_models()), spellings)

    tracked = Listener(len(spellings), is_whole, brisk=brisk), pcm
    for start in range(0, len(earlier), MAX_CHUNK_BYTES):
        _hear(key, tracked, earlier[start : start + MAX_CHUNK_BYTES])
    return _hear(key, tracked, chunk)


def add_chunk(key: int, earlier_bytes: int, chunk: bytes) -> Heard | None:
    """None if this process has not had all that came earlier, and must `begin`."""
    tracked = _tracked.get(key)
    return _hear(key, tracked, chunk) if tracked and len(tracked[1]) == earlier_bytes else None


def _hear(key: int, tracked: tuple[Listener, bytearray], chunk: bytes) -> Heard:
    listener, pcm = _tracked[key] = tracked
    pcm += chunk
    progress = listener.hear(from_pcm(chunk))
    f0_hz = [None if math.isnan(hz) else round(hz, 1) for hz in progress.f0_hz.tolist()]
    return Heard(f0_hz, progress.speech_start_s, progress.finished, listener.utterance())
