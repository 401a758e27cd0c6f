"""Train the aligner, the pitch network and the encoder, all on one set of examples."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.features import PLACE_COLUMNS
from webapp.scoring.grades import Grade
from webapp.scoring.networks import (
    ALIGNER_SPACINGS,
    WIDEST_SPACING,
    Array,
    step_network,
    tone_network,
)
from webapp.scoring.phones import PHONES
from webapp.training.dataset import Labelled
from webapp.training.fitting import (
    PRECISION,
    LearningLayers,
    batches,
    fit,
    pack,
    starts,
)
from webapp.training.whisper import Encoder

Random = np.random.Generator

ALIGNER_WIDTHS = {"step": 128, "step_out": len(PHONES) + 1}
TONE_WIDTHS = {"step": 128, "step_out": 48, "syllable": 192, "syllable_out": len(Grade)}
DROPOUT = 0.1
ONSET_WEIGHT = 4.0
# Labels come from dictionaries, and speakers do not always follow them. The loss allows for this
# share being wrong, so that a listed neutral tone said in full does not have to be memorised.
WRONG_LABELS = 0.02
PLAIN_LOSS = 0.1  # A little of the usual loss, or a rare grade would never get started.

BATCH_STEPS = 2048

PRETRAINED_RATE = 3e-4
NEW_RATE = 1.5e-3
PHONE_WEIGHT = 0.5


def train_aligner(data: Sequence[Labelled], epochs: int, rng: Random) -> dict[str, Floats]:
    """Fit the small network that hears phones, syllable onsets, whispers and mere noise."""
    layers = LearningLayers(ALIGNER_WIDTHS)

    def loss_of(batch: list[Labelled]) -> Array:
        steps, present = _packed([x.aligner for x in batch])
        layers.present = {"step": present}
        logits = step_network(layers, steps, ALIGNER_SPACINGS)[present[:, 0] > 0]
        return _sound_loss(logits, batch, [slice(None)] * len(batch))

    return fit(layers, loss_of, _batches(data, lambda x: len(x.phones), epochs, rng), "Aligner")


def train_tones(data: Sequence[Labelled], epochs: int, rng: Random) -> dict[str, Floats]:
    """Fit the network that hears tones from the pitch alone."""
    layers = LearningLayers(TONE_WIDTHS, dropout=DROPOUT)

    def loss_of(batch: list[Labelled]) -> Array:
        return _tone_loss(layers, *_packed([x.tones.steps for x in batch if x.tones]), batch)

    return fit(layers, loss_of, _batches(data, _speech_steps, epochs, rng), "Tones")


def train_encoder(
    encoder: Encoder, data: Sequence[Labelled], epochs: int, rng: Random
) -> dict[str, Floats]:
    """Fine-tune the encoder in place, and return the tone network that reads its features."""
    layers = LearningLayers(TONE_WIDTHS, dropout=DROPOUT)

    def loss_of(batch: list[Labelled]) -> Array:
        lengths = [len(x.spectrum) for x in batch]
        spectrum = torch.from_numpy(np.vstack([x.spectrum for x in batch])).float()
        with torch.autocast("cpu", PRECISION, enabled=torch.float32 != PRECISION):
            sounds, features = encoder(spectrum, lengths)
        rows, places = [], []
        for x, start in zip(batch, np.cumsum([0, *lengths]), strict=False):
            if x.tones:
                rows.append(
                    np.arange(len(x.tones.steps)) + start + x.tones.window.start - x.speech.start
                )
                places.append(x.tones.steps[:, -PLACE_COLUMNS:])
        where, present = _packed(places)
        steps = torch.cat([features.index_select(0, _packed(rows)[0]), where.float()], 1)
        sound_loss = _sound_loss(sounds, batch, [x.speech for x in batch])
        return PHONE_WEIGHT * sound_loss + _tone_loss(layers, steps, present, batch)

    new = [w for name, w in encoder.named_parameters() if not name.startswith("whisper")]
    tuned = [w for w in encoder.whisper.parameters() if w.requires_grad]
    groups = _batches(data, _speech_steps, epochs, rng)
    return fit(layers, loss_of, groups, "Encoder", [(tuned, PRETRAINED_RATE), (new, NEW_RATE)])


def _speech_steps(example: Labelled) -> int:
    return int(example.speech.stop - example.speech.start)


def _batches(
    data: Sequence[Labelled], length_of: Callable[[Labelled], int], epochs: int, rng: Random
) -> list[list[Labelled]]:
    """Shuffled examples. Every batch has some speech with tones in it."""
    lengths = [length_of(x) for x in data]
    groups = ([data[i] for i in group] for group in batches(lengths, epochs, rng, rows=BATCH_STEPS))
    return [batch for batch in groups if any(x.tones for x in batch)]


def _packed(arrays: Sequence[NDArray[Any]], gap: int = WIDEST_SPACING) -> tuple[Array, Array]:
    """`pack`, into one of a few sizes: each new size costs PyTorch a search for its kernels."""
    needed = sum(len(array) + gap for array in arrays)
    return pack(arrays, gap=gap, rows=-(-needed // 256) * 256)


def _sound_loss(logits: Array, batch: Sequence[Labelled], steps: Sequence[slice]) -> Array:
    """For the phones and onsets in these steps of each example, end to end."""
    pairs = list(zip(batch, steps, strict=True))
    phones = torch.from_numpy(np.concatenate([x.phones[kept] for x, kept in pairs]))
    onsets = torch.from_numpy(np.concatenate([x.onsets[kept] for x, kept in pairs]))
    logits = logits.float()
    onset_loss = functional.binary_cross_entropy_with_logits(logits[:, -1], onsets)
    return functional.cross_entropy(logits[:, :-1], phones) + ONSET_WEIGHT * onset_loss


def _tone_loss(
    layers: LearningLayers, steps: Array, present: Array, batch: Sequence[Labelled]
) -> Array:
    """For the syllables whose grade is known. `steps` are packed as `tones.steps` would be."""
    inputs = [x.tones for x in batch if x.tones]
    offsets = starts([each.steps for each in inputs])
    points, _ = _packed([e.points + o for e, o in zip(inputs, offsets, strict=True)], gap=1)
    syllables, syllable_present = _packed([each.syllables for each in inputs], gap=1)
    grades, _ = _packed([np.array(x.grades) for x in batch if x.tones], gap=1)
    layers.present = {"step": present, "syllable": syllable_present}
    logits = tone_network(layers, steps, syllables, points).float()[grades > 0]
    log_likelihood = -functional.cross_entropy(logits, grades[grades > 0] - 1, reduction="none")
    forgiving = torch.log(log_likelihood.exp() + WRONG_LABELS)
    return -(forgiving + PLAIN_LOSS * log_likelihood).sum() / max(len(logits), 1)
