"""Speakers' ranges, and the median contour of each tone in each context."""

import warnings
from collections.abc import Sequence
from itertools import product

import numpy as np

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.contours import rimes_of
from webapp.scoring.melody import EDGE, POINTS, contexts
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
    A final third tone is modelled on the speakers who let it rise, as it is taught.
    """
    keys, rows = [], []
    for utterance in (u for u in utterances if UNKNOWN not in u.tones):
        rimes = rimes_of(utterance.track, utterance.spans)
        for rime, context in zip(rimes, contexts(utterance.tones), strict=True):
            levels = utterance.voice.level_of(rime.sampled(POINTS))
            sure = levels[~np.isnan(levels)]
            if len(sure) > POINTS / 2 and (context[1:] != (3, EDGE) or sure[-1] > sure.min() + 0.8):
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
                falls=t in (4, NEUTRAL) and (b, t) != (3, NEUTRAL),
            )
    return {"levels": table[..., :POINTS], "lengths_s": table[..., POINTS]}


def _clearer_half(tokens: Floats, tone: int) -> Floats:
    """The tokens that best show the tone: a model to copy should not be an average mumble."""
    if tone == NEUTRAL:
        return tokens
    levels = tokens[:, :POINTS]
    clarity = {
        1: np.nanmean(levels, axis=1),
        2: np.nanmean(levels[:, POINTS // 2 :], axis=1),
        3: -np.nanmean(levels[:, POINTS // 2 : -1], axis=1),
        4: np.nanmean(levels[:, :4], axis=1) - np.nanmean(levels[:, -3:], axis=1),
    }[tone]
    return tokens[np.argsort(-clarity)[: len(tokens) // 2 + 1]]


def _smoothed(row: Floats, *, falls: bool) -> Floats:
    """The levels with gaps filled, lightly smoothed and kept on the scale; then the length.

    A falling contour is kept from turning up again: that is the voice fading, not a thing to copy.
    """
    known = np.flatnonzero(~np.isnan(row[:POINTS]))
    padded = np.interp(np.arange(-1, POINTS + 1), known, row[known])
    if falls:
        peak = int(padded[: POINTS // 2].argmax())
        padded[peak:] = np.minimum.accumulate(padded[peak:])
    return np.append(np.clip(np.convolve(padded, [0.25, 0.5, 0.25], "valid"), 1, 5), row[POINTS])
