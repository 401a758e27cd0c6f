"""Train the aligner, the pitch network and the encoder, all on one set of examples."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.features import PLACE_COLUMNS, ToneInputs
from webapp.scoring.grades import Grade
from webapp.scoring.networks import ALIGNER_SPACINGS, Array, step_network, tone_network
from webapp.scoring.phones import PHONES
from webapp.training.dataset import Labelled
from webapp.training.fitting import PRECISION, LearningLayers, batches, fit, pack, starts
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

ENCODER_BATCH_STEPS = 2048
PRETRAINED_RATE = 3e-4
NEW_RATE = 1.5e-3
PHONE_WEIGHT = 0.5


def train_aligner(data: Sequence[Labelled], epochs: int, rng: Random) -> dict[str, Floats]:
    """Fit the small network that hears phones, syllable onsets, whispers and mere noise."""
    layers = LearningLayers(ALIGNER_WIDTHS)

    def loss_of(group: list[int]) -> Array:
        steps, present = pack([data[i].aligner for i in group])
        layers.present = {"step": present}
        logits = step_network(layers, steps, ALIGNER_SPACINGS)[present[:, 0] > 0]
        return _sound_loss(logits, [data[i] for i in group], [slice(None)] * len(group))

    return fit(layers, loss_of, batches([len(x.phones) for x in data], epochs, rng), "Aligner")


def train_tones(data: Sequence[Labelled], epochs: int, rng: Random) -> dict[str, Floats]:
    """Fit the network that hears tones from the pitch alone."""
    layers = LearningLayers(TONE_WIDTHS, dropout=DROPOUT)
    graded = [(x.tones, x.grades) for x in data if x.tones]

    def loss_of(group: list[int]) -> Array:
        batch = [graded[i] for i in group]
        return _tone_loss(layers, *pack([inputs.steps for inputs, _ in batch]), batch)

    return fit(layers, loss_of, batches([len(x.steps) for x, _ in graded], epochs, rng), "Tones")


def train_encoder(
    encoder: Encoder, data: Sequence[Labelled], epochs: int, rng: Random
) -> dict[str, Floats]:
    """Fine-tune the encoder in place, and return the tone network that reads its features."""
    layers = LearningLayers(TONE_WIDTHS, dropout=DROPOUT)

    def loss_of(group: list[int]) -> Array:
        batch = [data[i] for i in group]
        lengths = [len(x.spectrum) for x in batch]
        spectrum = np.vstack([x.spectrum for x in batch], dtype=np.float32)
        with torch.autocast("cpu", PRECISION, enabled=torch.float32 != PRECISION):
            sounds, features = encoder(torch.tensor(spectrum), lengths)
        loss = PHONE_WEIGHT * _sound_loss(sounds, batch, [x.speech for x in batch])

        graded, rows = [], []
        for x, start in zip(batch, np.cumsum([0, *lengths]), strict=False):
            if x.tones:
                graded.append((x.tones, x.grades))
                window = np.arange(x.tones.window.start, x.tones.window.stop)
                rows.append(start + window - x.speech.start)
        if not graded:
            return loss
        places = [inputs.steps[:, -PLACE_COLUMNS:] for inputs, _ in graded]
        where, present = pack(places, rows=ENCODER_BATCH_STEPS)
        steps = torch.cat([features[pack(rows, rows=ENCODER_BATCH_STEPS)[0]], where.float()], 1)
        return loss + _tone_loss(layers, steps, present, graded)

    groups = batches([len(x.spectrum) for x in data], epochs, rng, rows=ENCODER_BATCH_STEPS)
    new = [w for name, w in encoder.named_parameters() if not name.startswith("whisper")]
    tuned = [w for w in encoder.whisper.parameters() if w.requires_grad]
    return fit(layers, loss_of, groups, "Encoder", [(tuned, PRETRAINED_RATE), (new, NEW_RATE)])


def _sound_loss(logits: Array, batch: Sequence[Labelled], steps: Sequence[slice]) -> Array:
    """For the phones and onsets in these steps of each example, end to end."""
    pairs = list(zip(batch, steps, strict=True))
    phones = torch.tensor(np.concatenate([x.phones[kept] for x, kept in pairs]))
    onsets = torch.tensor(np.concatenate([x.onsets[kept] for x, kept in pairs]))
    logits = logits.float()
    onset_loss = functional.binary_cross_entropy_with_logits(logits[:, -1], onsets)
    return functional.cross_entropy(logits[:, :-1], phones) + ONSET_WEIGHT * onset_loss


def _tone_loss(
    layers: LearningLayers,
    steps: Array,
    present: Array,
    batch: Sequence[tuple[ToneInputs, tuple[int, ...]]],
) -> Array:
    """For the syllables whose grade is known. `steps` are packed as the batch's own would be."""
    inputs = [each for each, _ in batch]
    offsets = starts([each.steps for each in inputs])
    rows = -(-sum(len(each.points) + 1 for each in inputs) // 64) * 64
    points, _ = pack([e.points + o for e, o in zip(inputs, offsets, strict=True)], gap=1, rows=rows)
    syllables, syllable_present = pack([each.syllables for each in inputs], gap=1, rows=rows)
    grades, _ = pack([np.array(grades) for _, grades in batch], gap=1, rows=rows)
    layers.present = {"step": present, "syllable": syllable_present}
    logits = tone_network(layers, steps, syllables, points).float()[grades > 0]
    log_likelihood = -functional.cross_entropy(logits, grades[grades > 0] - 1, reduction="none")
    forgiving = torch.log(log_likelihood.exp() + WRONG_LABELS)
    return -(forgiving + PLAIN_LOSS * log_likelihood).sum() / max(len(logits), 1)
