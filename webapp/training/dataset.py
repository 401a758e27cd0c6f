"""Examples measured as the scorer measures a recording, with the labels that the networks learn."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.scoring.features import (
    MARGIN_STEPS,
    Sound,
    Spans,
    ToneInputs,
    aligner_inputs,
    encoder_inputs,
    tone_inputs,
)
from webapp.scoring.phones import SILENCE, WHISPER
from webapp.training.acoustics import coloured, excerpt
from webapp.training.examples import Examples
from webapp.training.utterance import STEP

Random = np.random.Generator
Halves = NDArray[np.float16]  # Half the memory, and all the precision that training needs.

NOISE_ALONE = 0.04
WHISPERED = 0.015


@dataclass(frozen=True)
class Labelled:
    """One example. Noise and whispers have no `tones` and no `grades`.

    `aligner`, `phones` and `onsets` have a row for every step. `spectrum` is the encoder's
    input, for the steps in `speech`.
    """

    aligner: Halves
    phones: NDArray[np.int_]
    onsets: Floats
    speech: slice
    spectrum: Halves
    tones: ToneInputs | None = None
    grades: tuple[int, ...] = ()


def labelled_example(examples: Examples, rng: Random) -> Labelled:
    """Draw an example and measure it."""
    chance = rng.random()
    if chance < NOISE_ALONE:
        return _noise_alone(examples, rng)
    whisper = chance < NOISE_ALONE + WHISPERED
    example = examples.draw(rng, margin=50 if chance > 0.9 else 14, whisper=whisper)
    phones = example.alignment.phones
    phones = np.where(whisper & (phones != SILENCE), WHISPER, phones)
    # Each onset is spread over three steps, and sums to one.
    onsets = np.zeros(len(phones), np.float32)
    around = np.clip(example.alignment.spans[:, :1] + [-1, 0, 1], 0, len(phones) - 1)
    np.add.at(onsets, around.astype(int), [0.2, 0.6, 0.2])

    sound = Sound.of(example.samples)
    count = min(len(sound.mel_db), len(phones))
    spans = _jittered(example.alignment.spans.astype(int), count, rng)
    before, after = MARGIN_STEPS + rng.integers(0, 30 if chance > 0.9 else 6, 2)
    speech = slice(max(spans[0, 0] - before, 0), min(spans[-1, 2] + after, count))
    labelled = _measured(example.samples, sound, phones[:count], onsets[:count], speech)
    if whisper:
        return labelled
    # A profile may be missing, rough, or somebody else's.
    error_st = rng.normal(0, 1.5 if rng.random() < 0.85 else 8)
    centre_st = example.centre_st + error_st if rng.random() < 0.3 else None
    tones = tone_inputs(replace(sound, mel_db=sound.mel_db[:count]), spans, centre_st)
    tones = replace(tones, steps=tones.steps.astype(np.float16))
    return replace(labelled, tones=tones, grades=example.grades)


def _noise_alone(examples: Examples, rng: Random) -> Labelled:
    count = int(rng.integers(20, 100))
    samples = coloured(excerpt(examples.surroundings.noise(rng), count * STEP, rng), rng)
    if rng.random() < 0.3:
        samples, count = np.pad(samples, 5 * STEP), count + 10
    silence = np.full(count, SILENCE), np.zeros(count, np.float32)
    return _measured(samples, Sound.of(samples), *silence, slice(0, count))


def _measured(
    samples: Floats, sound: Sound, phones: NDArray[np.int_], onsets: Floats, speech: slice
) -> Labelled:
    spectrum = encoder_inputs(samples, speech).astype(np.float16)
    inputs = aligner_inputs(sound)[: len(phones)].astype(np.float16)
    return Labelled(inputs, phones, np.minimum(onsets, 1), speech, spectrum)


def _jittered(spans: Spans, steps: int, rng: Random) -> Spans:
    """Boundaries as far out as the scorer's own may be. The last, in a fading voice, is worst."""
    edges, places = np.unique(spans, return_inverse=True)
    errors = rng.normal(0, 0.55, len(edges)) * np.where(rng.random(len(edges)) < 0.08, 3, 1)
    errors[-1] *= 2
    moved = np.clip(np.sort(edges + errors.round().astype(int)), 0, steps)[places]
    moved = moved.reshape(spans.shape)
    if (moved[:, 2] > moved[:, 1]).all():
        return np.asarray(moved)
    return np.minimum(spans, [steps - 1, steps - 1, steps])
