"""Find the target's syllables in a recording, from their spelling alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from webapp.audio import Floats
from webapp.scoring.features import Sound, Spans
from webapp.scoring.networks import softmax
from webapp.scoring.phones import FIRST_RIME, FIRST_SPEECH, SILENCE, phones_of

# Learners get sounds wrong, so any speech may stand in for any phone at this price.
STAND_IN = 0.05
# A creaky third tone can stop dead in the middle, so a phone may bridge silence at this price.
BREAK = 0.005
ONSET_WEIGHT = 2.5
PAUSE_COST = 2.0
NEARBY_STEPS = 51
BACKGROUND_DB = (-16, -9)


@dataclass(frozen=True)
class Posteriors:
    """For each step, the probability of every phone, and of a syllable starting there."""

    phones: Floats
    onsets: Floats

    @classmethod
    def of(cls, sound: Sound, logits: Floats) -> Posteriors:
        """From a network's logits for the phones and, in the last column, for an onset."""
        phones, onsets = softmax(logits[:, :-1]), (1 + np.tanh(logits[:, -1] / 2)) / 2
        # The speaker is the loudest voice: talk that stays far below it is background.
        level_db = sound.in_steps(sound.track.level_db).max(1) - 60 * phones[:, SILENCE]
        nearby_db = maximum_filter1d(level_db, NEARBY_STEPS) - level_db.max()
        near = np.interp(nearby_db, BACKGROUND_DB, (0.01, 1)).astype(np.float32)
        phones *= near[:, None]
        phones[:, SILENCE] += 1 - near
        return cls(phones, onsets * near)

    @property
    def speech(self) -> Floats:
        """The probability of speech, whispers aside, in each step."""
        total: Floats = self.phones[:, FIRST_SPEECH:].sum(1)
        return total


@dataclass(frozen=True)
class Alignment:
    """Each syllable's start, rime start and end in steps, and the phone in every step.

    `fit` is the path's score. Of two spellings for one recording, the higher fits better.
    `unfinished_fit` is the best score of any path that stops before the last syllable.
    """

    spans: Spans
    phones: NDArray[np.int_]
    fit: float = 0.0
    unfinished_fit: float = -np.inf


def align(heard: Posteriors, spellings: Sequence[str]) -> Alignment | None:
    """The likeliest placing of the syllables in order; None if the recording is too short."""
    likelihood = heard.phones + 1e-4
    likelihood[:, FIRST_SPEECH:] += STAND_IN * heard.speech[:, None] + BREAK
    onsets = np.clip(heard.onsets, 1e-3, 0.9)
    return best_path(np.log(likelihood), ONSET_WEIGHT * np.log(onsets / (1 - onsets)), spellings)


def best_path(scores: Floats, onset_bonus: Floats, spellings: Sequence[str]) -> Alignment | None:
    """Viterbi through each syllable's phones, with optional silence around every syllable.

    It runs one phone at a time over all steps. With `total` the running sum of a phone's scores,
    the best way to leave it at u is total[u] plus the best of (arrival[t] - total[t]) for t < u.
    """
    steps = len(scores)
    totals = np.zeros((scores.shape[1], steps + 1))
    np.cumsum(scores.T, axis=1, out=totals[:, 1:])
    bonus = np.pad(onset_bonus, (0, 1))

    def through(phone: int, arrival: NDArray[np.float64]) -> NDArray[np.float64]:
        entry = arrival - totals[phone]
        leaving = np.full(steps + 1, -np.inf)
        leaving[1:] = np.maximum.accumulate(entry[:-1]) + totals[phone, 1:]
        entries.append(entry)
        return leaving

    entries: list[NDArray[np.float64]] = []
    paused = []
    best, unfinished_fit = totals[SILENCE], -np.inf
    for index, spelling in enumerate(spellings):
        unfinished_fit = max(unfinished_fit, float(best[-1]))
        best = best + bonus
        for phone in phones_of(spelling):
            best = through(phone, best)
        after_pause = through(SILENCE, best) - PAUSE_COST * (index < len(spellings) - 1)
        paused.append(after_pause > best)
        best = np.maximum(best, after_pause)
    if not np.isfinite(best[-1]):
        return None

    phones = np.full(steps, SILENCE)
    spans = []
    step = steps
    for spelling in reversed(spellings):
        entry = entries.pop()
        if paused.pop()[step]:
            step = int(entry[:step].argmax())
        end = rime = step
        for phone in reversed(phones_of(spelling)):
            start = int(entries.pop()[:step].argmax())
            phones[start:step] = phone
            step = start
            rime = start if phone >= FIRST_RIME else rime
        spans.append((step, rime, end))
    return Alignment(np.array(spans[::-1]), phones, float(best[-1]), unfinished_fit)
