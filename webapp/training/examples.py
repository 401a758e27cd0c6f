"""An endless supply of training examples: real speech, varied in every way a user's might be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from webapp.audio import Floats
from webapp.audio.pitch import to_semitones
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.alignment import Alignment
from webapp.scoring.contours import rimes_of
from webapp.scoring.grades import Grade
from webapp.scoring.melody import fitted_voice
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import Surroundings, whispered
from webapp.training.corpus import UNKNOWN
from webapp.training.melodies import LONGEST_WORD
from webapp.training.sources import Sources
from webapp.training.utterance import STEP, Plan, Utterance, rime_frames

Random = np.random.Generator

WELL_VOICED = 0.7
VOICES_HZ = (72, 470)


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
        if natural and plan.grades == utterance.tones and rng.random() < 0.2:
            plan, samples = Plan.of(utterance), utterance.samples
        else:
            plan, centre_st = self._in_another_voice(plan, centre_st, rng)
            samples = plan.spoken()
        before, after = rng.integers(0, margin + 1, 2) * (rng.random() < 0.6)
        samples = np.pad(
            whispered(samples, rng) if whisper else samples, (before * STEP, after * STEP)
        )
        alignment = Alignment(plan.spans + before, np.pad(plan.phones(), (before, after)))
        heard = self.surroundings.heard(samples, rng)
        return Example(heard, alignment, utterance.spellings, plan.grades, centre_st)

    def _in_another_voice(self, plan: Plan, centre_st: float, rng: Random) -> tuple[Plan, float]:
        """Another tempo, voice quality, pitch and size of throat; and the new level 3."""
        utterance = plan.utterance
        median_st = np.nanmedian(np.append(plan.pitch_st, centre_st))
        count = len(plan.grades)
        tempo = np.exp(rng.normal(0, 0.2) if rng.random() < 0.89 else rng.uniform(0.3, 0.7))
        stretch = tempo * np.exp(rng.normal(0, 0.07, count))
        # Slow speakers keep their light syllables short.
        light = np.array([grade >= NEUTRAL and grade != Grade.TOO_LONG for grade in plan.grades])
        stretch[light] /= tempo ** rng.uniform(0, 0.7)
        # Speakers differ most in how far they draw out the last syllable, or those before it.
        stretch[-1] *= np.exp(rng.normal(0, 0.13))
        if Grade.TOO_LONG not in plan.grades and rng.random() < 0.15:
            stretch[:-1] *= np.where(light[:-1], 1, rng.uniform(1.1, 1.6))
        plan = plan.retimed(
            plan.rime_steps * stretch, tempo**0.5 * np.exp(rng.normal(0.05, 0.3, count))
        )
        if plan.grades[-1] == 3 and _rises_late(plan) and rng.random() < 0.4:
            plan = construction.broken(plan, count - 1, rng)
        if rng.random() < 0.12:
            plan = construction.released(plan, rng)
        if rng.random() < (0.3 if light[-1] else 0.18):
            plan = construction.creaky(
                plan, centre_st - rng.uniform(0.22, 0.5) * utterance.voice.span_st, rng
            )
        shift_st = rng.normal(0, 2)
        if rng.random() < 0.6:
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
        chance = rng.random()
        if chance < 0.04 and utterance.tones != (NEUTRAL,):
            return construction.flattened(plan, rng.uniform(0, 0.7)), centre_st
        retone_odds = 0.27 if natural else 1 if NEUTRAL in plan.grades else 0.7
        if count <= LONGEST_WORD and all(voiced) and chance < retone_odds:
            scale = VoiceProfile(centre_st + rng.normal(0, 0.7), rng.uniform(5.5, 15))
            plan = construction.retoned(plan, scale, rng)
        elif not natural:
            return plan, centre_st
        else:
            scale = own_scale(utterance, self.models)
            width = np.exp(rng.normal(0, 0.22)) * (rng.uniform(7, 12) / scale.span_st) ** 0.5
            drift = rng.normal(0, 0.4) * np.linspace(-1, 1, len(plan.frames))
            plan = plan.repitched(
                scale.centre_st + (plan.pitch_st - scale.centre_st) * width + drift
            )
            scale = replace(scale, span_st=scale.span_st * width)

        index = count - 1 if rng.random() < 0.5 else int(rng.integers(min(count - 1, 1), count))
        tones = plan.grades[index - 1 : index + 1] if index else ()
        if tones and voiced[index] and UNKNOWN not in tones and count <= LONGEST_WORD:
            chance = rng.random()
            if chance < (0.13 if tones[1] == NEUTRAL else 0.22) and tones[0] != NEUTRAL:
                plan = construction.made_faulty(plan, index, scale, rng)
            elif chance < 0.4 and tones[1] != NEUTRAL:
                plan = construction.made_neutral(plan, index, scale, rng, loose=chance > 0.3)
        return plan, centre_st


def own_scale(utterance: Utterance, models: ModelStore) -> VoiceProfile:
    """The range that an utterance was said in; the speaker's, if its tones are not all known."""
    if UNKNOWN in utterance.tones:
        return utterance.voice
    fitted = fitted_voice(rimes_of(utterance.track, utterance.spans), utterance.tones, models)
    return fitted if fitted.syllables else utterance.voice


def _rises_late(plan: Plan) -> bool:
    """Whether the last rime is long and ends well above its lowest pitch."""
    pitch_st = plan.pitch_st[rime_frames(plan.spans, -1)]
    known = pitch_st[~np.isnan(pitch_st)]
    return len(known) > 20 and bool(known[-5:].mean() > known.min() + 2)
