"""Fit the melody network to natives' words and sentences. Needs the `train` extra."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from torch.nn import functional

from webapp.audio import Floats
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.syllable import Syllable
from webapp.scoring.contours import rimes_of
from webapp.scoring.features import STEP_S
from webapp.scoring.melody import POINTS
from webapp.scoring.networks import Array, step_network
from webapp.scoring.phrasing import SPACINGS, USUAL_S, phrase_inputs
from webapp.training.corpus import UNKNOWN, Clip
from webapp.training.fitting import LearningLayers, batches, fit, pack
from webapp.training.melodies import LONGEST_WORD, clarity, is_worth_copying
from webapp.training.utterance import Utterance

WIDTH = 64
EPOCHS = 12
LEAST_BATCHES = 60  # So that a small corpus gets past the warm-up.
PAUSE_STEPS = 8  # A shorter silence is the closure of the next consonant.
# Every speaker's sentences are brought to this mean length of a syllable: 3.6 a second, against
# 4 to 5 in the teachers' own recordings, so that a learner can keep up.
SENTENCE_SYLLABLE_S = 0.28
# A token counts e ** CLARITY_WEIGHT times as much for each standard deviation of clarity.
CLARITY_WEIGHT = 1.0
# This share of the phrases is shown as bare pinyin, with no word boundaries.
WITHOUT_WORDS = 0.2
LENGTH_WEIGHT = 3.0


@dataclass(frozen=True)
class _Phrase:
    """For each syllable: the network's inputs, and its wanted outputs, NaN where not known."""

    inputs: Floats
    wanted: Floats
    tones: NDArray[np.int_]
    final: NDArray[np.bool_]


def fit_phrasing(
    utterances: Sequence[Utterance], clips: Sequence[Clip], rng: np.random.Generator
) -> dict[str, Floats]:
    """The weights of the model "phrasing". The utterances were aligned from the clips."""
    read = {(clip.speaker, clip.spellings, clip.tones): clip.target.syllables for clip in clips}
    stretches = _stretches(utterances)
    phrases = [
        _phrase(u, read[u.speaker, u.spellings, u.tones], stretches[u.speaker], rng)
        for u in utterances
    ]
    weights = _weights(phrases)
    layers = LearningLayers({"step": WIDTH, "step_out": POINTS + len(USUAL_S)})

    def loss_of(group: list[int]) -> Array:
        inputs, present = pack([phrases[index].inputs for index in group])
        layers.present = {"step": present}
        outputs = step_network(layers, inputs, SPACINGS).float()
        wanted = pack([np.nan_to_num(phrases[index].wanted) for index in group])[0]
        weight = pack([weights[index] for index in group])[0]
        errors = functional.smooth_l1_loss(outputs, wanted, reduction="none", beta=0.3)
        return (errors * weight).sum() / weight.sum().clip(1)

    lengths = [len(phrase.tones) for phrase in phrases]
    groups = batches(lengths, EPOCHS, rng)
    while len(groups) < LEAST_BATCHES:
        groups += batches(lengths, EPOCHS, rng)
    return fit(layers, loss_of, groups, "Melody")


def _stretches(utterances: Sequence[Utterance]) -> dict[str, float]:
    """How much longer each speaker's sentences must be to have a teacher's pace."""
    lengths = defaultdict(list)
    for utterance in utterances:
        if len(utterance.tones) >= LONGEST_WORD:
            lengths[utterance.speaker].append(np.ptp(utterance.spans, axis=1).mean() * STEP_S)
    found = {name: SENTENCE_SYLLABLE_S / float(np.median(own)) for name, own in lengths.items()}
    return defaultdict(lambda: 1.0, found)


def _phrase(
    utterance: Utterance, read: Sequence[Syllable], stretch: float, rng: np.random.Generator
) -> _Phrase:
    spans = utterance.spans
    gaps = spans[1:, 0] - spans[:-1, 2]
    final = np.append(gaps >= PAUSE_STEPS, True)
    syllables = [replace(s, pause=bool(pause)) for s, pause in zip(read, final, strict=True)]
    if rng.random() < WITHOUT_WORDS:
        syllables = [replace(syllable, hanzi="", joined=False) for syllable in syllables]
    said = np.array(utterance.tones)
    tones = np.where(said == UNKNOWN, [syllable.expected for syllable in syllables], said)

    steps = np.diff(spans).astype(np.float64)
    steps[1:, 0] += gaps * ~final[:-1]
    steps[spans[:, 0] == spans[:, 1], 0] = np.nan
    if len(tones) >= LONGEST_WORD:
        steps *= [stretch**0.6, stretch**1.15]  # Rimes take more of the stretch than onsets.
    rimes = rimes_of(utterance.track, spans)
    levels = np.array([utterance.voice.level_of(rime.sampled(POINTS)) for rime in rimes])
    wanted = np.column_stack([levels - 3, np.log(steps * STEP_S / USUAL_S)])
    for index, tone in enumerate(said):
        if tone == UNKNOWN or not is_worth_copying(levels[index], tone, final=final[index]):
            wanted[index] = np.nan
    return _Phrase(
        phrase_inputs(syllables, tones.tolist()), wanted.astype(np.float32), tones, final
    )


def _weights(phrases: Sequence[_Phrase]) -> list[Floats]:
    """How much each output counts. A model to copy leans on the tokens that show the tone best."""
    wanted = np.vstack([phrase.wanted for phrase in phrases])
    tones = np.concatenate([phrase.tones for phrase in phrases])
    final = np.concatenate([phrase.final for phrase in phrases])
    weights = (~np.isnan(wanted)).astype(np.float32)
    weights[:, POINTS:] *= LENGTH_WEIGHT
    for tone, is_final in {(tone, is_final) for tone, is_final in zip(tones, final, strict=True)}:
        alike = (tones == tone) & (final == is_final) & weights.any(1)
        if tone != NEUTRAL and alike.sum() > 1:
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                shown = clarity(wanted[alike, :POINTS], tone)
                spread = np.nan_to_num((shown - np.nanmean(shown)) / np.nanstd(shown))
            weights[alike] *= np.exp(CLARITY_WEIGHT * np.clip(spread, -2, 1.5))[:, None]
    return np.split(weights, np.cumsum([len(phrase.tones) for phrase in phrases])[:-1])
