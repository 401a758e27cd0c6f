"""How natives say a phrase's tones, and where that lies in a speaker's range.

`phrase_melody` is the line to copy. `native_shapes` needs only the tones, and serves to measure by.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.clear_tones import bounds_of, clear_levels
from webapp.scoring.contours import Rime
from webapp.scoring.networks import TrainedLayers, step_network
from webapp.scoring.phones import FIRST_RIME, phones_of
from webapp.scoring.phrasing import SPACINGS, USUAL_S, phrase_inputs
from webapp.scoring.result import Contour
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import MAX_SPAN_ST, MIN_SPAN_ST, NATIVE_SPAN_ST, VoiceProfile

POINTS = 11
EDGE = 0
PAUSE_S = 0.3
GLIDE_S = 0.06  # With no consonant between two rimes, the pitch still needs time to get across.
ROUNDING_S = 0.025  # About the quickest that a voice changes direction.
SMALL_GIVE = 0.5  # At a quarter of the speed, a consonant or a neutral tone is twice as long.


def contexts(tones: Sequence[int]) -> list[tuple[int, int, int]]:
    """(preceding tone, tone, following tone) for each syllable, with `EDGE` beyond the ends."""
    return list(zip([EDGE, *tones], tones, [*tones[1:], EDGE], strict=False))


def native_shapes(tones: Sequence[int], models: ModelStore) -> tuple[Floats, Floats]:
    """For each tone in this sequence, `POINTS` Chao levels and the rime's length in seconds."""
    where = tuple(np.array(contexts(tones)).T)
    return models["melodies"]["levels"][where], models["melodies"]["lengths_s"][where]


@dataclass(frozen=True)
class Melody:
    """One line of pitch through a phrase: what the chart draws, and the built-in voice says.

    `times_s` has a row for each syllable: its start, the start of its rime, and its end. `levels`
    has `POINTS` Chao levels, evenly spaced through each rime. Between two rimes the line is
    straight.
    """

    tones: tuple[int, ...]
    times_s: NDArray[np.float64]
    levels: NDArray[np.float64]

    @property
    def point_times_s(self) -> NDArray[np.float64]:
        """When each of the `levels` is reached."""
        return np.linspace(self.times_s[:, 1], self.times_s[:, 2], POINTS, axis=1)

    def levels_at(self, times_s: NDArray[np.float64]) -> NDArray[np.float64]:
        """The line at these times. Beyond its ends it is level."""
        return np.asarray(np.interp(times_s, self.point_times_s.ravel(), self.levels.ravel()))

    def contours(self) -> tuple[Contour, ...]:
        """Each rime's stretch of the line."""
        return tuple(
            Contour.of(rime_s, end_s - rime_s, levels)
            for (_, rime_s, end_s), levels in zip(self.times_s, self.levels, strict=True)
        )

    def delayed(self, delay_s: float) -> Melody:
        """The same melody, so much later."""
        return replace(self, times_s=self.times_s + delay_s)

    def paced(self, pace: float) -> Melody:
        """The same line at `pace` times the speed.

        As in a person's slow speech, consonants and neutral tones change less than full rimes.
        """
        lengths_s = np.diff(self.times_s.ravel(), prepend=0).reshape(-1, 3)
        light = np.array(self.tones) == NEUTRAL
        give = np.column_stack(np.broadcast_arrays(1, SMALL_GIVE, np.where(light, SMALL_GIVE, 1)))
        return replace(self, times_s=np.cumsum(lengths_s / pace**give).reshape(-1, 3))


def phrase_melody(
    target: Target, tones: Sequence[int] | None = None, models: ModelStore | None = None
) -> Melody:
    """How a teacher would say the target, starting at 0 s.

    `tones` (1 to 5, one for each syllable) are said in place of the expected ones, with no sandhi.
    """
    syllables = target.syllables
    tones = tuple(syllable.expected for syllable in syllables) if tones is None else tuple(tones)
    if len(tones) != len(syllables) or not set(tones) <= set(range(1, NEUTRAL + 1)):
        raise ValueError(f"Give a tone from 1 to 5 for each of {len(syllables)} syllables.")
    network = TrainedLayers((models or installed_models())["phrasing"])
    outputs = step_network(network, phrase_inputs(syllables, tones), SPACINGS).astype(np.float64)
    onsets_s, rimes_s = (USUAL_S * np.exp(outputs[:, POINTS:])).T
    final = [*(syllable.pause for syllable in syllables[:-1]), True]
    for index, syllable in enumerate(syllables):
        if phones_of(syllable.spelling)[0] >= FIRST_RIME:
            onsets_s[index] = GLIDE_S * (index > 0 and not final[index - 1])
            rimes_s[index] -= onsets_s[index] / 2
    pauses_s = PAUSE_S * np.array([False, *final[:-1]])
    bounds = bounds_of(tones, final)
    rimes_s = np.clip(rimes_s, *np.transpose([each.length_s for each in bounds]))
    times_s = np.cumsum(np.column_stack([pauses_s, onsets_s, rimes_s])).reshape(-1, 3)
    levels = clear_levels(3 + outputs[:, :POINTS], tones, bounds)
    for row, (before, tone, _) in zip(levels, contexts(tones), strict=True):
        if falls(before, tone):
            row[:] = kept_falling(row)
        elif tone == 1:  # A sag is the next tone coming early.
            row[POINTS // 3 :] = np.maximum.accumulate(row[POINTS // 3 :])
    return _rounded(Melody(tones, times_s, levels))


def target_melody(target: Target) -> tuple[Contour, ...]:
    """The contours of `phrase_melody`, with the first starting at 0 s."""
    melody = phrase_melody(target)
    return melody.delayed(-melody.times_s[0, 1]).contours()


def target_shapes(
    target: Target, tones: Sequence[int], models: ModelStore
) -> tuple[Floats, Floats]:
    """The target line of a judged attempt: what `native_shapes` gives, but of `phrase_melody`."""
    melody = phrase_melody(target, tones, models)
    return melody.levels.astype(np.float32), np.diff(melody.times_s)[:, 1].astype(np.float32)


def falls(before: int, tone: int) -> bool:
    """Whether a tone ends by falling, after the tone `before`."""
    return tone in (4, NEUTRAL) and (before, tone) != (3, NEUTRAL)


def kept_falling(levels: NDArray[np.float64]) -> NDArray[np.float64]:
    """A fall that does not turn up again: that is the voice fading, and not a thing to copy."""
    peak = int(levels[: POINTS // 2].argmax())
    return np.append(levels[:peak], np.minimum.accumulate(levels[peak:]))


def _rounded(melody: Melody) -> Melody:
    """The melody with no corner sharper than a voice can turn."""
    offsets_s = np.linspace(-ROUNDING_S, ROUNDING_S, 10)
    weights = np.hanning(len(offsets_s) + 2)[1:-1]
    around = melody.levels_at(melody.point_times_s[:, :, None] + offsets_s)
    return replace(melody, levels=np.average(around, axis=2, weights=weights))


def fitted_voice(rimes: Sequence[Rime], tones: Sequence[int], models: ModelStore) -> VoiceProfile:
    """The range in which natives' shapes for these tones best match what was said.

    Allowing for the tones keeps a drill of one tone from dragging the profile up or down.
    """
    return fitted_range(rimes, tones, native_shapes(tones, models)[0])


def fitted_range(rimes: Sequence[Rime], tones: Sequence[int], shapes: Floats) -> VoiceProfile:
    """The range in which these Chao levels, `POINTS` for each rime, best match what was said.

    Neutral syllables are left out where possible, since their height is what is being judged.
    """
    pitch_st = np.array([rime.sampled(POINTS) for rime in rimes])
    known = ~np.isnan(pitch_st)
    full = known & (np.array(tones) != NEUTRAL)[:, None]
    used = full if full.any() else known
    if not used.any():
        return VoiceProfile()
    levels, said = shapes[used] - 3, pitch_st[used]
    spread = levels - levels.mean()
    # A ridge towards the usual span: one level tone says nothing about the range.
    span_st = (4 * spread @ said + 6 * NATIVE_SPAN_ST) / (spread @ spread + 6)
    span_st = float(np.clip(span_st, MIN_SPAN_ST, MAX_SPAN_ST))
    return VoiceProfile(float(np.mean(said - levels * span_st / 4)), span_st, len(rimes))
