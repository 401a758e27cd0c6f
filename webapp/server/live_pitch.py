"""Pitch and end-pointing for the recordings under way, held by the process that tracks them."""

import math
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from webapp.audio.live import Listener
from webapp.audio.pcm import from_pcm
from webapp.scoring.measures import measure_ahead
from webapp.scoring.store import installed_models

FORGET_S = 15.0  # By then the page has given up, and uploaded its recording.


@dataclass
class _Tracked:
    listener: Listener
    pcm: bytearray
    heard_at: float = field(default_factory=monotonic)


_tracked: dict[str, _Tracked] = {}


def begin(key: str, syllables: int, brisk: bool) -> None:
    """Track a new recording, in place of any other with this key."""
    for old_key, old in list(_tracked.items()):
        if monotonic() - old.heard_at > FORGET_S:
            _tracked.pop(old_key, None)
    pcm = bytearray()

    def count(part: slice) -> float:
        return measure_ahead(from_pcm(pcm)[part], installed_models()).syllables

    _tracked[key] = _Tracked(Listener(syllables, count, brisk=brisk), pcm)


def add_chunk(key: str, chunk: bytes, shows_pitch: bool) -> tuple[dict[str, Any], slice] | None:
    """What the chunk adds, as JSON, and the utterance so far. None if it has been forgotten."""
    if not (tracked := _tracked.get(key)):
        return None
    tracked.pcm += chunk
    tracked.heard_at = monotonic()
    progress = tracked.listener.hear(from_pcm(chunk))
    f0_hz = [
        round(hz, 1) if shows_pitch and not math.isnan(hz) else None
        for hz in progress.f0_hz.tolist()
    ]
    return vars(progress) | {"f0_hz": f0_hz}, tracked.listener.utterance()
