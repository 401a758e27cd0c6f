"""How natives say each tone between its neighbours, and where that lies in a speaker's range."""

from collections.abc import Sequence

import numpy as np

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.contours import Rime
from webapp.scoring.phones import FIRST_RIME, phones_of
from webapp.scoring.result import Contour
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import MAX_SPAN_ST, MIN_SPAN_ST, NATIVE_SPAN_ST, VoiceProfile

POINTS = 11
EDGE = 0
CONSONANT_S = 0.08
GLIDE_S = 0.02


def contexts(tones: Sequence[int]) -> list[tuple[int, int, int]]:
    """(preceding tone, tone, following tone) for each syllable, with `EDGE` beyond the ends."""
    return list(zip([EDGE, *tones], tones, [*tones[1:], EDGE], strict=False))


def native_shapes(tones: Sequence[int], models: ModelStore) -> tuple[Floats, Floats]:
    """For each tone in this sequence, `POINTS` Chao levels and the rime's length in seconds."""
    where = tuple(np.array(contexts(tones)).T)
    return models["melodies"]["levels"][where], models["melodies"]["lengths_s"][where]


def target_melody(target: Target) -> tuple[Contour, ...]:
    """The target's contours at a native's tempo, starting at 0 s."""
    levels, lengths_s = native_shapes([s.expected for s in target.syllables], installed_models())
    contours: list[Contour] = []
    for syllable, shape, length_s in zip(target.syllables, levels, lengths_s, strict=True):
        onset_s = CONSONANT_S if phones_of(syllable.spelling)[0] < FIRST_RIME else GLIDE_S
        start_s = contours[-1].end_s + onset_s if contours else 0.0
        contours.append(Contour.of(start_s, length_s, shape))
    return tuple(contours)


def fitted_voice(rimes: Sequence[Rime], tones: Sequence[int], models: ModelStore) -> VoiceProfile:
    """The range in which natives' shapes for these tones best match what was said.

    Allowing for the tones keeps a drill of one tone from dragging the profile up or down.
    Neutral syllables are left out where possible, since their height is what is being judged.
    """
    shapes = native_shapes(tones, models)[0] - 3
    pitch_st = np.array([rime.sampled(POINTS) for rime in rimes])
    known = ~np.isnan(pitch_st)
    full = known & (np.array(tones) != NEUTRAL)[:, None]
    used = full if full.any() else known
    if not used.any():
        return VoiceProfile()
    levels, said = shapes[used], pitch_st[used]
    spread = levels - levels.mean()
    # A ridge towards the usual span: one level tone says nothing about the range.
    span_st = (4 * spread @ said + 6 * NATIVE_SPAN_ST) / (spread @ spread + 6)
    span_st = float(np.clip(span_st, MIN_SPAN_ST, MAX_SPAN_ST))
    return VoiceProfile(float(np.mean(said - levels * span_st / 4)), span_st, len(rimes))
