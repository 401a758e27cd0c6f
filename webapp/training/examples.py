"""An endless supply of training examples: real speech, varied in every way a user's might be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from webapp.audio import Floats
from webapp.audio.pitch import to_semitones
from webapp.audio.resynthesis import Doubles, stretched
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.alignment import Alignment
from webapp.scoring.contours import rimes_of
from webapp.scoring.grades import Grade
from webapp.scoring.melody import fitted_voice
from webapp.scoring.phones import SILENCE
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import Surroundings, whispered
from webapp.training.corpus import UNKNOWN
from webapp.training.melodies import LONGEST_WORD
from webapp.training.sources import Sources
from webapp.training.utterance import STEP, WELL_VOICED, Plan, Utterance, rime_frames

Random = np.random.Generator

VOICES_HZ = (72, 470)
# Shares of examples. Most go through the resynthesis, so that it says nothing about a grade.
AS_RECORDED = 0.3
HESITATION = 0.1
FLATTENED = 0.05
BORROWED = 0.25
DOWNSTEP = 0.4
WANDER_FRAMES = 22  # About a syllable.


@dataclass(frozen=True)
class Example:
    """Samples, what is said in them, and the level 3 of the voice that says it."""

    samples: Floats
    alignment: Alignment
    spellings: tuple[str, ...]
    grades: tuple[int, ...]
    centre_st: float


class Examples:
    """Draws speech, then changes its tones, its voice and its surroundings."""

    def __init__(
        self, utterances: Sequence[Utterance], surroundings: Surroundings, models: ModelStore
    ) -> None:
        self.sources = Sources(utterances)
        self.models = models
        self.surroundings = surroundings

    def draw(self, rng: Random, *, margin: int, whisper: bool = False) -> Example:
        """One example, with up to `margin` steps of silence on each side."""
        source, natural = self.sources.draw(rng)
        utterance = source.utterance
        plan, centre_st = self._spoken(source, natural, rng)
        if plan.grades == utterance.tones and rng.random() < AS_RECORDED:
            plan, samples = Plan.of(utterance), utterance.samples
        else:
            plan, centre_st = self._in_another_voice(plan, centre_st, rng)
            samples = plan.spoken()
        before, after = rng.integers(0, margin + 1, 2) * (rng.random() < 0.6)
        samples = np.pad(
            whispered(samples, rng) if whisper else samples, (before * STEP, after * STEP)
        )
        alignment = Alignment(plan.spans + before, np.pad(plan.phones(), (before, after)))
        while len(plan.grades) > 1 and rng.random() < HESITATION:
            samples, alignment = _with_pause(samples, alignment, plan.grades, rng)
        heard = self.surroundings.heard(samples, rng)
        return Example(heard, alignment, utterance.spellings, plan.grades, centre_st)

    def _in_another_voice(self, plan: Plan, centre_st: float, rng: Random) -> tuple[Plan, float]:
        """Another tempo, voice quality, pitch and size of throat; and the new level 3."""
        utterance = plan.utterance
        median_st = np.nanmedian(np.append(plan.pitch_st, centre_st))
        count = len(plan.grades)
        tempo = np.exp(rng.normal(-0.03, 0.22) if rng.random() < 0.86 else rng.uniform(0.3, 0.7))
        stretch = tempo * np.exp(rng.normal(0, 0.07, count))
        # Slow speakers keep their light syllables short.
        light = np.array([grade >= NEUTRAL and grade != Grade.TOO_LONG for grade in plan.grades])
        stretch[light] /= tempo ** rng.uniform(0, 0.6)
        if plan.grades[-1] == utterance.tones[-1] == NEUTRAL and rng.random() < 0.25:
            stretch[-1] *= rng.uniform(1.1, 1.5)  # As a teacher says it.
        # Speakers differ most in how far they draw out the last syllable, or those before it.
        stretch[-1] *= np.exp(rng.normal(0, 0.13))
        if Grade.TOO_LONG not in plan.grades and rng.random() < 0.15:
            stretch[:-1] *= np.where(light[:-1], 1, rng.uniform(1.1, 1.6))
        plan = plan.retimed(
            plan.rime_steps * stretch, tempo**0.5 * np.exp(rng.normal(0.05, 0.3, count))
        )
        as_said = plan.grades == utterance.tones
        if as_said and 1 < count < 9 and rng.random() < (0.3 if light.any() else 0.05):
            plan = construction.dictated(plan, rng)
        if plan.grades[-1] == 3 and _rises_late(plan):
            chance = rng.random()
            if chance < 0.3:
                plan = construction.broken(plan, count - 1, rng)
            elif chance < 0.6:
                plan = construction.half_third(plan, rng)
        if rng.random() < 0.12:
            plan = construction.released(plan, rng)
        if rng.random() < (0.3 if light[-1] else 0.18):
            plan = construction.creaky(
                plan, centre_st - rng.uniform(0.22, 0.5) * utterance.voice.span_st, rng
            )
        shift_st = rng.normal(0, 2)
        if rng.random() < 0.55:
            # By the clip's own median, so that absolute pitch says next to nothing about the tone.
            shift_st = rng.uniform(*to_semitones(VOICES_HZ)) - median_st
        formants = float(np.clip(2 ** (shift_st / 60 + rng.normal(0, 0.09)), 0.8, 1.4))
        plan = construction.moved(plan, shift_st=shift_st, formants=round(formants * 40) / 40)
        return plan, centre_st + shift_st

    def _spoken(self, plan: Plan, natural: bool, rng: Random) -> tuple[Plan, float]:
        """The tones kept, replaced, flattened or spoilt; and the level 3 that they then have."""
        utterance = plan.utterance
        centre_st = utterance.voice.centre_st
        count = len(plan.grades)
        voiced = [utterance.voiced_share(index) >= WELL_VOICED for index in range(count)]
        if count > 1 and rng.random() < BORROWED and (donor := self.sources.of_length(count, rng)):
            return construction.borrowed(plan, donor, rng), centre_st
        chance = rng.random()
        if chance < FLATTENED and utterance.tones != (NEUTRAL,):
            return construction.flattened(plan, rng.uniform(0, 0.7)), centre_st
        retone_odds = 0.17 if natural else 1 if NEUTRAL in plan.grades else 0.45
        if count <= LONGEST_WORD and all(voiced) and chance < retone_odds:
            scale = VoiceProfile(centre_st + rng.normal(0, 0.7), rng.uniform(5.5, 15))
            plan = construction.retoned(plan, scale, rng)
        elif not natural:
            return plan, centre_st
        else:
            scale = own_scale(utterance, self.models)
            width = np.exp(rng.normal(0, 0.22)) * (rng.uniform(7, 15) / scale.span_st) ** 0.5
            offset_st = (plan.pitch_st - scale.centre_st) * width
            plan = plan.repitched(scale.centre_st + offset_st + _intonation(plan, rng))
            scale = replace(scale, span_st=scale.span_st * width)
            if count > 1 and rng.random() < (0.45 if NEUTRAL in plan.grades else 0.25):
                return _with_wrong_tones(plan, voiced, scale, rng), centre_st

        index = count - 1 if rng.random() < 0.5 else int(rng.integers(min(count - 1, 1), count))
        tones = plan.grades[index - 1 : index + 1] if index else ()
        if tones and voiced[index] and UNKNOWN not in tones and count <= LONGEST_WORD:
            chance = rng.random()
            if chance < (0.15 if tones[1] == NEUTRAL else 0.32) and tones[0] != NEUTRAL:
                plan = construction.made_faulty(plan, index, scale, rng)
            elif chance < 0.5 and tones[1] != NEUTRAL:
                plan = construction.made_neutral(plan, index, scale, rng, loose=chance > 0.42)
        return plan, centre_st


def own_scale(utterance: Utterance, models: ModelStore) -> VoiceProfile:
    """The range that an utterance was said in; the speaker's, if its tones do not tell."""
    if set(utterance.tones) <= {UNKNOWN, NEUTRAL}:
        return utterance.voice
    # The fit leaves neutral syllables out, and so the unknown ones too.
    tones = [tone or NEUTRAL for tone in utterance.tones]
    fitted = fitted_voice(rimes_of(utterance.track, utterance.spans), tones, models)
    return fitted if fitted.syllables else utterance.voice


def _intonation(plan: Plan, rng: Random) -> Doubles:
    """Semitones for each frame: a tilt of the whole phrase, and a slow wander within it.

    After a fourth tone, many speakers do not climb back to their earlier height.
    """
    frames = len(plan.frames)
    tilt_st = rng.normal(0, 0.4) if len(plan.grades) == 1 else rng.normal(-0.3, 0.8)
    knots = rng.normal(0, rng.uniform(0, 0.8), 2 + frames // WANDER_FRAMES)
    wander_st = stretched(knots, frames) * (len(plan.grades) > 1)
    falls = np.flatnonzero(np.array(plan.grades[:-1]) == 4)
    if len(falls) and rng.random() < DOWNSTEP:
        rime = plan.spans[rng.choice(falls), 1:]
        wander_st += np.interp(np.arange(frames), 2 * rime, (1, -1)) * rng.uniform(0.5, 2.5)
    return tilt_st * np.linspace(-1, 1, frames) + wander_st


def _with_wrong_tones(plan: Plan, voiced: list[bool], scale: VoiceProfile, rng: Random) -> Plan:
    """The right words with a few wrong tones, neutral ones above all, as learners say them.

    Without these an encoder that knows the words learns to recite their tones.
    """
    odds = np.where(np.array(plan.grades) == NEUTRAL, 5.0, 1.0) * voiced
    if not odds.any():
        return plan
    for index in np.unique(rng.choice(len(odds), 1 + len(odds) // 4, p=odds / odds.sum())):
        plan = construction.with_tone(plan, int(index), int(rng.integers(1, 5)), scale, rng)
    return plan


def _with_pause(
    samples: Floats, alignment: Alignment, grades: Sequence[int], rng: Random
) -> tuple[Floats, Alignment]:
    """A hesitation of up to a second before one of the full syllables."""
    index = int(rng.integers(1, len(grades)))
    if grades[index] >= NEUTRAL:
        return samples, alignment
    at, steps = alignment.spans[index, 0], int(np.exp(rng.uniform(np.log(4), np.log(50))))
    fade = np.minimum(np.abs(np.arange(len(samples), dtype=np.float32) - at * STEP) / STEP, 1)
    spans = alignment.spans + steps * (np.arange(len(grades)) >= index)[:, None]
    phones = np.insert(alignment.phones, at, np.full(steps, SILENCE))
    return np.insert(samples * fade, at * STEP, np.zeros(steps * STEP)), Alignment(spans, phones)


def _rises_late(plan: Plan) -> bool:
    """Whether the last rime is long and ends well above its lowest pitch."""
    pitch_st = plan.pitch_st[rime_frames(plan.spans, -1)]
    known = pitch_st[~np.isnan(pitch_st)]
    return len(known) > 20 and bool(known[-5:].mean() > known.min() + 2)
