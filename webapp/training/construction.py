"""Constructed speech: other tones, neutral tones right and wrong, other voices, monotones."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from webapp.audio.resynthesis import Doubles, stretched
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.grades import Grade
from webapp.scoring.voice import VoiceProfile
from webapp.training.corpus import UNKNOWN
from webapp.training.shapes import (
    FINAL_LENGTHS,
    LOOSE_NEUTRAL_LENGTH,
    NEUTRAL_LENGTH,
    NEUTRAL_SHAPES,
    beyond_neutral,
    full_shape,
    loose_neutral_shape,
    neutral_shape,
)
from webapp.training.utterance import WELL_VOICED, Plan, Utterance, rime_frames

Random = np.random.Generator

# By the preceding tone: the fault, and starting levels that lie clear of what natives do.
WRONG_STARTS = {
    1: (Grade.TOO_HIGH, (4.7, 5.6)),
    2: (Grade.TOO_LOW, (1.0, 1.7)),
    3: (Grade.TOO_LOW, (0.6, 1.4)),
    4: (Grade.TOO_HIGH, (3.4, 4.8)),
}
# A weakened tone whose pitch stays closer than this to a good neutral's is no fault.
LEAST_TRACE_LEVELS = 0.6
DICTATED_STEPS = (10, 17)  # A rime of 0.2 to 0.34 s.
SLIP_ST = 4  # No voice moves so far in one frame: the tracker has slipped.
SHORTEST_FULL_STEPS = 6  # A drawn contour needs this long to be heard as its tone.


def retoned(plan: Plan, scale: VoiceProfile, rng: Random) -> Plan:
    """Every syllable given a random tone, with the length and loudness that go with it."""
    count = len(plan.grades)
    beat = np.clip(plan.rime_steps.mean() * rng.uniform(0.7, 1.3), 8, 26)
    after = None
    for index in range(count):
        final = index == count - 1
        tone = int(rng.integers(1, 5))
        length = rng.uniform(*FINAL_LENGTHS[tone]) if final else rng.uniform(0.85, 1.15)
        plan = _resized(plan, index, beat * length)
        if after and rng.random() < 0.3:
            plan = made_neutral(plan, index, scale, rng, beat=beat, loose=True)
        else:
            levels = full_shape(tone, 2 * plan.rime_steps[index], rng, after=after, final=final)
            gain_db = rng.uniform(-0.7, 2.5) * (levels - 4)
            if index:
                gain_db += plan.loudness_db(index - 1) - plan.loudness_db(index) + rng.normal(1, 3)
            plan = plan.with_rime(index, tone, _natural(scale.semitones(levels), rng), gain_db)
        after = plan.grades[index]
    return plan


def with_tone(plan: Plan, index: int, tone: int, scale: VoiceProfile, rng: Random) -> Plan:
    """One syllable given this full tone, among neighbours that stay as they were said.

    A neutral syllable regains some length and loudness. A full one often keeps its own, so that
    only the pitch tells the new tone from the one that the word should have.
    """
    final = index == len(plan.grades) - 1
    was_neutral = plan.grades[index] == NEUTRAL
    if was_neutral:
        beat = max(plan.rime_steps[max(index - 1, 0)], np.median(plan.rime_steps), 7)
        length = rng.uniform(*FINAL_LENGTHS[tone]) * 1.1 if final else rng.uniform(0.85, 1.3)
        plan = _resized(plan, index, max(plan.rime_steps[index], beat * length))
    elif plan.rime_steps[index] < SHORTEST_FULL_STEPS:
        plan = _resized(plan, index, SHORTEST_FULL_STEPS)
    after = (plan.grades[index - 1] or NEUTRAL) if index else None
    levels = full_shape(tone, 2 * plan.rime_steps[index], rng, after=after, final=final)
    gain_db = rng.uniform(0, 2) * (levels - 4) * (rng.random() < 0.4)
    if was_neutral and index:
        gain_db += (plan.loudness_db(index - 1) - plan.loudness_db(index)) * rng.uniform(0, 1)
    plan = plan.with_rime(index, tone, _natural(scale.semitones(levels), rng), gain_db)
    if not final and plan.grades[index + 1] == NEUTRAL:
        # Its pitch follows a tone that is no longer there, so it is neither good nor bad.
        plan = replace(plan, grades=(*plan.grades[: index + 1], UNKNOWN, *plan.grades[index + 2 :]))
    return plan


def borrowed(plan: Plan, donor: Utterance, rng: Random) -> Plan:
    """The same words on the melody, rhythm and loudness of another clip, and so with its tones.

    Drawn contours are tidier than real ones. With only those, an encoder learns to listen to
    tidy pitch, and to recite the word's tones whenever the pitch is real.
    """
    model = Plan.of(donor)
    model = model.retimed(model.rime_steps)  # No rime under the least length, like the copy.
    shift_st = plan.utterance.voice.centre_st - donor.voice.centre_st
    louder_db = plan.utterance.track.level_db.max() - donor.track.level_db.max()
    plan = plan.retimed(model.rime_steps, (model.rime_steps.mean() / plan.rime_steps.mean()) ** 0.5)
    share = rng.uniform(0.5, 1)
    for index, tone in enumerate(donor.tones):
        pitch_st = _rime_st(model, index) + shift_st
        gain_db = model.level_db(index) + louder_db - plan.level_db(index)
        gain_db = share * gaussian_filter1d(np.clip(gain_db, -18, 10), 2)
        voiced = min(each.voiced_share(index) for each in (donor, plan.utterance))
        is_tracked = voiced >= WELL_VOICED and np.abs(np.diff(pitch_st)).max(initial=0) < SLIP_ST
        plan = plan.with_rime(index, tone if is_tracked else UNKNOWN, pitch_st, gain_db)
    return plan


def made_neutral(
    plan: Plan,
    index: int,
    scale: VoiceProfile,
    rng: Random,
    *,
    beat: float | None = None,
    loose: bool = False,
) -> Plan:
    """One syllable made short, light and pitched as the preceding tone asks.

    `beat` is a full rime's length in steps; by default, the preceding one's. A `loose` one
    ranges as widely as natives' do; otherwise it is as a textbook describes it.
    """
    after = plan.grades[index - 1]
    share = rng.uniform(*(LOOSE_NEUTRAL_LENGTH if loose else NEUTRAL_LENGTH))
    length = (beat or plan.rime_steps[index - 1]) * share
    plan = _resized(plan, index, np.clip(length, 3, 11 if loose else 13), rng.uniform(0.6, 1))
    shape = loose_neutral_shape if loose else neutral_shape
    levels = shape(after, 2 * plan.rime_steps[index], rng)
    gain_db = plan.loudness_db(index - 1) - plan.loudness_db(index)
    gain_db += rng.uniform(*NEUTRAL_SHAPES[after][2]) + loose * rng.uniform(0, 4)
    fading = np.linspace(0, -rng.uniform(0, 6), len(levels))
    return plan.with_rime(index, NEUTRAL, _natural(scale.semitones(levels), rng), gain_db + fading)


def held_too_long(plan: Plan, index: int, rng: Random) -> Plan:
    """A neutral syllable at its right pitch, as long as a full syllable."""
    rimes = plan.rime_steps
    plan = _resized(plan, index, max(rimes[index - 1], 1.7 * rimes[index]) * rng.uniform(1.05, 1.5))
    return plan.with_rime(index, Grade.TOO_LONG, _rime_st(plan, index), 0)


def started_wrongly(plan: Plan, index: int, scale: VoiceProfile, rng: Random) -> Plan:
    """A neutral syllable moved, shape and all, to a wrong starting height."""
    grade, starts = WRONG_STARTS[plan.grades[index - 1]]
    pitch_st = _rime_st(plan, index)
    moved = pitch_st - pitch_st[:3].mean() + scale.semitones(rng.uniform(*starts))
    return plan.with_rime(index, grade, np.maximum(moved, scale.semitones(0)), rng.uniform(0, 3))


def weakened(plan: Plan, index: int, scale: VoiceProfile, rng: Random) -> Plan:
    """A full-tone syllable shortened and drawn part of the way towards a neutral."""
    after, own = plan.grades[index - 1 : index + 1]
    shorter = min(plan.rime_steps[index - 1 : index + 1]) * rng.uniform(0.5, 0.7)
    plan = _resized(plan, index, max(shorter, 4), rng.uniform(0.7, 1))
    pitch_st = _rime_st(plan, index)
    neutral_st = scale.semitones(neutral_shape(after, len(pitch_st), rng))
    blend = pitch_st + rng.uniform(0.2, 0.4) * (neutral_st - pitch_st)
    return plan.with_rime(index, Grade.trace_of(own), blend, rng.uniform(-5, -1))


def made_faulty(plan: Plan, index: int, scale: VoiceProfile, rng: Random) -> Plan:
    """A syllable after a full tone, with one of Tang and Yin's faults of the neutral tone."""
    after, own = plan.grades[index - 1 : index + 1]
    if own != NEUTRAL and rng.random() < 0.5:
        weak = weakened(plan, index, scale, rng)
        if beyond_neutral(scale.level_of(_rime_st(weak, index)), after) >= LEAST_TRACE_LEVELS:
            return weak
    if own != NEUTRAL:
        plan = made_neutral(plan, index, scale, rng)
    if rng.random() < 0.5:
        return started_wrongly(plan, index, scale, rng)
    return held_too_long(plan, index, rng)


def flattened(plan: Plan, wobble_st: float = 0.0) -> Plan:
    """A monotone, with length and loudness kept. At most `wobble_st` of the movement stays."""
    offset = plan.pitch_st - plan.utterance.track.median_st()
    flat = plan.repitched(plan.pitch_st - offset + wobble_st * np.tanh(offset / 6) / 2)
    return replace(flat, grades=(1,) * len(plan.grades))


def moved(plan: Plan, *, shift_st: float, formants: float) -> Plan:
    """Another voice: the pitch shifted and the formants scaled."""
    return replace(plan.repitched(plan.pitch_st + shift_st), formants=formants)


def creaky(plan: Plan, floor_st: float, rng: Random) -> Plan:
    """Pitch below `floor_st` turned to creak: halved, or slow and irregular."""
    low = plan.pitch_st < floor_st
    drop = 12.0 if rng.random() < 0.3 else rng.uniform(1, 16, len(low))
    frames = plan.frames.copy()
    frames[:, 1] -= low * drop
    frames[:, 2] -= low * rng.uniform(0, 10)
    return replace(plan, frames=frames)


def half_third(plan: Plan, rng: Random) -> Plan:
    """A last third tone that only falls, as many natives say it: its fall fills the rime."""
    source = plan.frames[rime_frames(plan.spans, -1), 0]
    bridged = _rime_st(plan, -1)
    trough = max(int(bridged.argmin()), len(bridged) // 3) + 1
    fall = stretched(bridged[:trough], len(bridged))
    progress = np.linspace(0, 1, len(fall))
    fall += rng.uniform(0, 2.5) * (1 - progress) ** 2 - rng.uniform(0, 3) * progress
    level_db = plan.utterance.track.level_db[source.astype(int)]
    fading = np.minimum(level_db.max() - rng.uniform(8, 25) * progress**2 - level_db, 6)
    plan = plan.with_rime(len(plan.grades) - 1, 3, fall, fading)
    return creaky(plan, fall[-len(fall) // 3], rng) if rng.random() < 0.5 else plan


def dictated(plan: Plan, rng: Random) -> Plan:
    """As a teacher dictates: an even, slow beat, on which neutral tones are hardly shorter."""
    light = np.array(plan.grades) == NEUTRAL
    shares = np.where(light, rng.uniform(0.7, 1.2, len(light)), rng.uniform(0.85, 1.2, len(light)))
    shares[-1] *= 1 if light[-1] else rng.uniform(1, 1.5)
    plan = plan.retimed(rng.uniform(*DICTATED_STEPS) * shares, rng.uniform(1.1, 1.7))
    frames = plan.frames.copy()
    for index in np.flatnonzero(light).tolist():
        rime = frames[rime_frames(plan.spans, index)]
        known = rime[~np.isnan(rime[:, 1]), 1]
        if len(known):  # The longer it lasts, the further the voice goes on its way.
            rime[:, 1] = known[0] + (rime[:, 1] - known[0]) * rng.uniform(1, 1.6)
        rime[:, 2] += rng.uniform(0, 4)
    return replace(plan, frames=frames)


def released(plan: Plan, rng: Random) -> Plan:
    """The last rime fading out on a jump in pitch, as some voices do when they stop."""
    end = rime_frames(plan.spans, -1).stop
    start = end - min(rng.integers(3, 8), plan.rime_steps[-1] // 2)
    release = np.clip((np.arange(len(plan.frames)) - start) / rng.uniform(2, 5), 0, 1)
    return replace(
        plan, frames=plan.frames + release[:, None] * [0, rng.uniform(-3, 6), -rng.uniform(6, 18)]
    )


def broken(plan: Plan, index: int, rng: Random) -> Plan:
    """A rime in which the voice catches and all but stops, as in a deep third tone."""
    rime = rime_frames(plan.spans, index)
    middle = rime.start + rng.uniform(0.35, 0.6) * (rime.stop - rime.start)
    width = rng.uniform(0.08, 0.2) * (rime.stop - rime.start)
    depth = np.exp(-(((np.arange(len(plan.frames)) - middle) / width) ** 2))
    frames = plan.frames.copy()
    frames[:, 1] -= (depth > 0.3) * rng.uniform(2, 20, len(depth))
    frames[:, 2] -= depth * rng.uniform(8, 40)
    return replace(plan, frames=frames)


def _resized(plan: Plan, index: int, steps: float, onset_scale: float = 1.0) -> Plan:
    chosen = np.arange(len(plan.grades)) == index
    return plan.retimed(np.where(chosen, steps, plan.rime_steps), np.where(chosen, onset_scale, 1))


def _rime_st(plan: Plan, index: int) -> Doubles:
    """A rime's planned pitch, with gaps bridged."""
    known = np.flatnonzero(~np.isnan(plan.pitch_st))
    frames = np.arange(len(plan.frames))[rime_frames(plan.spans, index)]
    return np.interp(frames, known, plan.pitch_st[known])


def _natural(pitch_st: Doubles, rng: Random) -> Doubles:
    """A drawn contour with a real one's wander, and the kicks at the edges of voicing."""
    frames = np.arange(len(pitch_st))
    wander = gaussian_filter1d(rng.normal(0, rng.uniform(0.1, 0.7), len(frames)), 3)
    kicks = rng.normal(0.4, 0.8) * np.exp(-frames / 2) + rng.normal(0, 0.7) * np.exp(
        -frames[::-1] / 2
    )
    return np.asarray(pitch_st + wander + kicks)
