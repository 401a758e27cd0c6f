"""Speakers' ranges, and the median contour of each tone in each context."""

import warnings
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.contours import rimes_of
from webapp.scoring.melody import EDGE, POINTS, contexts, falls, kept_falling
from webapp.scoring.voice import VoiceProfile
from webapp.training.corpus import UNKNOWN
from webapp.training.utterance import Utterance

ENOUGH = 15
LONGEST_WORD = 5


def speaker_range(utterances: Sequence[Utterance]) -> VoiceProfile:
    """Levels 1 and 5 at the 5th and 95th percentiles of one speaker's pitch."""
    pitch_st = np.concatenate([r.pitch_st for u in utterances for r in rimes_of(u.track, u.spans)])
    if np.isnan(pitch_st).all():
        return VoiceProfile()
    low, high = np.nanpercentile(pitch_st, [5, 95]).tolist()
    return VoiceProfile(
        (low + high) / 2, min(max(high - low, 6), 14), sum(len(u.tones) for u in utterances)
    )


def fit_melodies(utterances: Sequence[Utterance]) -> dict[str, Floats]:
    """Tables indexed by (preceding tone, tone, following tone).

    A rare context borrows from wider ones, and sentences count only where words are lacking.
    """
    keys, rows = [], []
    for utterance in (u for u in utterances if UNKNOWN not in u.tones):
        rimes = rimes_of(utterance.track, utterance.spans)
        for rime, context in zip(rimes, contexts(utterance.tones), strict=True):
            levels = utterance.voice.level_of(rime.sampled(POINTS))
            if is_worth_copying(levels, context[1], final=context[2] == EDGE):
                keys.append((*context, len(rimes) <= LONGEST_WORD))
                rows.append([*levels, rime.length_s])
    before, tone, after, word = np.array(keys).T
    tokens = np.array(rows)
    table = np.full((NEUTRAL + 1,) * 3 + (POINTS + 1,), np.nan, np.float32)
    for b, t, a in product(range(NEUTRAL + 1), range(1, NEUTRAL + 1), range(NEUTRAL + 1)):
        placed = (tone == t) & ((after == EDGE) == (a == EDGE))
        led = placed & (before == b)
        choices = [
            led & (after == a) & (word > 0),
            led & (word > 0),
            (tone == t) & (before == b) & (word > 0),
            led,
            placed,
            tone == t,
        ]
        chosen = next((c for c in choices if c.sum() >= ENOUGH), choices[-1] | (not any(tone == t)))
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            table[b, t, a] = _smoothed(
                np.nanmedian(_clearer_half(tokens[chosen], t), axis=0),
                falling=falls(b, t),
            )
    return {"levels": table[..., :POINTS], "lengths_s": table[..., POINTS]}


def is_worth_copying(levels: NDArray[np.floating], tone: int, *, final: bool) -> bool:
    """Whether most of a rime has a pitch and, if it is a final third tone, it rises as taught."""
    sure = levels[~np.isnan(levels)]
    return len(sure) > POINTS / 2 and (tone != 3 or not final or sure[-1] > sure.min() + 0.8)


def clarity(levels: Floats, tone: int) -> Floats:
    """How well each row of levels shows a full tone: high, ending high, low, or falling far."""
    if tone == 4:
        return np.asarray(np.nanmean(levels[:, :4], axis=1) - np.nanmean(levels[:, -3:], axis=1))
    points = {1: slice(None), 2: slice(POINTS // 2, None), 3: slice(POINTS // 2, -1)}[tone]
    return np.asarray(np.nanmean(levels[:, points], axis=1) * (-1 if tone == 3 else 1))


def _clearer_half(tokens: Floats, tone: int) -> Floats:
    """The tokens that best show the tone: a model to copy should not be an average mumble."""
    if tone == NEUTRAL:
        return tokens
    return tokens[np.argsort(-clarity(tokens[:, :POINTS], tone))[: len(tokens) // 2 + 1]]


def _smoothed(row: Floats, *, falling: bool) -> Floats:
    """The levels with gaps filled, lightly smoothed and kept on the scale; then the length."""
    known = np.flatnonzero(~np.isnan(row[:POINTS]))
    padded = np.interp(np.arange(-1, POINTS + 1), known, row[known])
    if falling:
        padded = kept_falling(padded)
    return np.append(np.clip(np.convolve(padded, [0.25, 0.5, 0.25], "valid"), 1, 5), row[POINTS])
