"""The phones of an utterance on a time line, and what the voice's network is told about them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.scoring.phones import FIRST_RIME, PHONES, SILENCE, phones_of

# The onset of a syllable that has no initial. It has a length only where `has_catch`.
GLOTTAL = len(PHONES)
KINDS = GLOTTAL + 1
RETROFLEX = PHONES.index("-r")
# How far from a phone's edge the network can still tell the distance, in seconds.
EDGE_SCALES_S = np.array([0.015, 0.04, 0.1])
USUAL_RIME_S = 0.25


@dataclass(frozen=True)
class Said:
    """A syllable, and the times at which its onset and each phone of its rime start and end.

    There are two more `edges_s` than phones in the rime. The onset may have no length.
    """

    spelling: str
    neutral: bool
    edges_s: NDArray[np.float64]


def sounds_of(spelling: str) -> tuple[int, tuple[int, ...]]:
    """A syllable's onset, which is `GLOTTAL` if it has no initial, and the phones of its rime.

    Erhua draws a vowel to the middle of the mouth: diǎnr has the a of huār, and shìr the e of gēr.
    """
    phones = list(phones_of(spelling))
    onset = phones.pop(0) if phones[0] < FIRST_RIME else GLOTTAL
    if phones[-1] == RETROFLEX and PHONES[phones[-2]] in ("ê", "ï"):
        phones[-2] = PHONES.index("a" if spelling.endswith("anr") else "e")
    return onset, tuple(phones)


def has_catch(spelling: str) -> bool:
    """Whether a syllable with no initial opens on a catch in the throat, and not on a glide."""
    return spelling[0] in "aoeê"


def rime_contexts(spelling: str, *, final: bool) -> tuple[NDArray[np.int_], ...]:
    """Where each phone of a rime is in a table: by itself, its neighbours, and a pause after."""
    phones = np.array([0, *(phone - FIRST_RIME + 1 for phone in sounds_of(spelling)[1]), 0])
    return phones[1:-1], phones[:-2], phones[2:], np.full(len(phones) - 2, int(final))


def in_rime(syllables: Sequence[Said], times_s: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which of these times fall within a rime."""
    edges_s = np.ravel([said.edges_s[[1, -1]] for said in syllables])
    return np.asarray(np.searchsorted(edges_s, times_s, "right") % 2 == 1)


def frame_inputs(syllables: Sequence[Said], levels: NDArray[np.floating]) -> Floats:
    """A row for each of the Chao `levels`, which lie `HOP_S` apart from 0 s.

    The syllables run on without a pause. A row tells only of its own syllable and the sounds that
    touch it: the voice learns from words, and must not notice that it is in a sentence.
    """
    count = len(levels)
    phones, starts_s, owners = [SILENCE], [-1.0], [0]
    about = np.zeros((len(syllables), 3 * KINDS + 2), np.float32)
    for index, said in enumerate(syllables):
        onset, rime = sounds_of(said.spelling)
        sounded = np.flatnonzero(np.diff(said.edges_s) > 0)
        about[index, [onset, *rime]] = 1
        about[index, KINDS + phones[-1]] = 1
        about[index, -2:] = said.neutral, np.log(np.ptp(said.edges_s[1:]) / USUAL_RIME_S)
        own = np.array([onset, *rime])[sounded]
        if index:
            about[index - 1, 2 * KINDS + own[0]] = 1
        phones += own.tolist()
        starts_s += said.edges_s[sounded].tolist()
        owners += [index] * len(own)
    about[-1, 2 * KINDS + SILENCE] = 1
    edges_s = np.array([*starts_s, syllables[-1].edges_s[-1], count * HOP_S + 1])
    sequence = np.array([SILENCE, *phones, SILENCE, SILENCE])

    times_s = np.arange(count) * HOP_S
    at = np.searchsorted(edges_s, times_s, "right") - 1
    owner = np.array([*owners, owners[-1]])[at]
    since_s, until_s = times_s - edges_s[at], edges_s[at + 1] - times_s
    rime_s = np.array([said.edges_s[[1, -1]] for said in syllables])[owner]
    through_rime = np.clip((times_s - rime_s[:, 0]) / np.ptp(rime_s, axis=1), -0.25, 1.25)
    return np.column_stack(
        [
            np.eye(KINDS, dtype=np.float32)[sequence[at[:, None] + range(3)]].reshape(count, -1),
            about[owner],
            _bumps(since_s / (since_s + until_s)),
            _bumps(through_rime),
            np.exp(-since_s[:, None] / EDGE_SCALES_S),
            np.exp(-until_s[:, None] / EDGE_SCALES_S),
            _bumps((levels - 1) / 4),
            (levels - 3) / 2,
        ]
    ).astype(np.float32)


def _bumps(shares: NDArray[np.floating]) -> NDArray[np.floating]:
    """How near each share is to 0, a quarter, a half, three quarters and 1."""
    return np.asarray(np.maximum(1 - np.abs(4 * shares[:, None] - np.arange(5)), 0))
