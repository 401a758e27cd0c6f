"""An endless supply of training examples: real speech, varied in every way a user's might be."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from webapp.audio import Floats
from webapp.audio.pitch import to_semitones
from webapp.mandarin.pinyin import NEUTRAL
from webapp.scoring.alignment import Alignment
from webapp.scoring.contours import rimes_of
from webapp.scoring.melody import fitted_voice
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile
from webapp.training import construction
from webapp.training.acoustics import Surroundings, whispered
from webapp.training.corpus import UNKNOWN
from webapp.training.melodies import LONGEST_WORD
from webapp.training.utterance import STEP, Plan, Utterance, joined, rime_frames

WELL_VOICED = 0.7
NEUTRAL_WORD_WEIGHT = 5.0
SENTENCE_WEIGHT = 1.3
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
    """Draws examples so that no one speaker's many clips outweigh the rest."""

    def __init__(
        self,
        utterances: Sequence[Utterance],
        surroundings: Surroundings,
        models: ModelStore,
        rng: np.random.Generator,
    ) -> None:
        self.utterances = utterances
        self.models = models
        self.rng = rng
        self.surroundings = surroundings
        self.syllables = defaultdict(list)
        for utterance in utterances:
            if len(utterance.tones) == 1:
                self.syllables[utterance.speaker].append(utterance)
        groups = Counter((u.speaker, len(u.tones) == 1) for u in utterances)
        self.odds = np.cumsum(
            [_interest(u) * groups[u.speaker, len(u.tones) == 1] ** -0.35 for u in utterances]
        )

    def draw(self, *, margin: int, whisper: bool = False) -> Example:
        """One example, with up to `margin` steps of silence on each side."""
        rng = self.rng
        utterance, natural = self._source()
        plan, centre_st = self._spoken(utterance, natural)
        if natural and plan.grades == utterance.tones and rng.random() < 0.2:
            plan, samples = Plan.of(utterance), utterance.samples
        else:
            plan, centre_st = self._in_another_voice(plan, centre_st)
            samples = plan.spoken()
        before, after = rng.integers(0, margin + 1, 2) * (rng.random() < 0.6)
        samples = np.pad(
            whispered(samples, rng) if whisper else samples, (before * STEP, after * STEP)
        )
        alignment = Alignment(plan.spans + before, np.pad(plan.phones(), (before, after)))
        heard = self.surroundings.heard(samples, rng)
        return Example(heard, alignment, utterance.spellings, plan.grades, centre_st)

    def _in_another_voice(self, plan: Plan, centre_st: float) -> tuple[Plan, float]:
        """Another tempo, voice quality, pitch and size of throat; and the new level 3."""
        rng, utterance = self.rng, plan.utterance
        median_st = np.nanmedian(np.append(plan.pitch_st, centre_st))
        count = len(plan.grades)
        tempo = np.exp(rng.normal(0, 0.2) if rng.random() < 0.89 else rng.uniform(0.3, 0.7))
        stretch = tempo * np.exp(rng.normal(0, 0.07, count))
        # Speakers differ most in how far they draw out the last syllable.
        stretch[-1] *= np.exp(rng.normal(0, 0.13))
        plan = plan.retimed(
            plan.rime_steps * stretch, tempo**0.5 * np.exp(rng.normal(0.05, 0.3, count))
        )
        if plan.grades[-1] == 3 and _rises_late(plan) and rng.random() < 0.4:
            plan = construction.broken(plan, count - 1, rng)
        if rng.random() < 0.12:
            plan = construction.released(plan, rng)
        if rng.random() < 0.15:
            plan = construction.creaky(
                plan, centre_st - rng.uniform(0.3, 0.5) * utterance.voice.span_st, rng
            )
        shift_st = rng.normal(0, 2)
        if rng.random() < 0.6:
            # By the clip's own median, so that absolute pitch says next to nothing about the tone.
            shift_st = rng.uniform(*to_semitones(VOICES_HZ)) - median_st
        formants = float(np.clip(2 ** (shift_st / 60 + rng.normal(0, 0.09)), 0.8, 1.4))
        plan = construction.moved(plan, shift_st=shift_st, formants=round(formants * 40) / 40)
        return plan, centre_st + shift_st

    def _source(self) -> tuple[Utterance, bool]:
        """A stretch of speech, and whether its tones follow one another as they were spoken."""
        rng = self.rng
        utterance = self.utterances[self.odds.searchsorted(rng.random() * self.odds[-1])]
        count = len(utterance.tones)
        if count == 1 and rng.random() < (0.8 if utterance.tones == (NEUTRAL,) else 0.25):
            stock = self.syllables[utterance.speaker]
            others = [stock[i] for i in rng.integers(len(stock), size=rng.choice([1, 1, 1, 2, 3]))]
            pause = int(rng.choice([0, 0, 0, 1, 3, 9]))
            return joined([u.part(0, 1, margin=pause) for u in [*others, utterance]]), False
        first, last = 0, count
        if count > LONGEST_WORD:
            gaps = utterance.spans[1:, 0] - utterance.spans[:-1, 2]
            last = rng.choice([*(np.flatnonzero(gaps >= 6) + 1), count])
            first = max(last - rng.integers(3, 13), 0)
        return utterance.part(first, last, margin=int(rng.choice([0, 2, 8, 15]))), True

    def _spoken(self, utterance: Utterance, natural: bool) -> tuple[Plan, float]:
        """The tones kept, replaced, flattened or spoilt; and the level 3 that they then have."""
        rng = self.rng
        plan, centre_st = Plan.of(utterance), utterance.voice.centre_st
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

        index = count - 1 if rng.random() < 0.7 else int(rng.integers(count))
        tones = plan.grades[index - 1 : index + 1] if index else ()
        if tones and voiced[index] and UNKNOWN not in tones and count <= LONGEST_WORD:
            chance = rng.random()
            if chance < (0.15 if tones[1] == NEUTRAL else 0.24) and tones[0] != NEUTRAL:
                plan = construction.made_faulty(plan, index, scale, rng)
            elif chance < 0.38 and tones[1] != NEUTRAL:
                plan = construction.made_neutral(plan, index, scale, rng)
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


def _interest(utterance: Utterance) -> float:
    if len(utterance.tones) > LONGEST_WORD:
        return SENTENCE_WEIGHT if len(utterance.tones) < 40 else 0
    return NEUTRAL_WORD_WEIGHT if NEUTRAL in utterance.tones[1:] else 1
