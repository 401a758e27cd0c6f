"""Phone times for a corpus that has none, by Viterbi training from an even split.

The network here sees only 60 ms at a time, so its boundaries follow the sound, not a habit.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from torch.nn import functional

from webapp.audio import Floats
from webapp.scoring.alignment import Alignment, best_path
from webapp.scoring.features import Sound, aligner_inputs
from webapp.scoring.networks import Array, TrainedLayers, softmax, step_network
from webapp.scoring.phones import FIRST_RIME, FIRST_VOICED, PHONES, SILENCE, phones_of
from webapp.training.fitting import LearningLayers, batches, fit, pack

ROUNDS = 6
SPACINGS = (0, 0)
PRIOR_WEIGHT = 0.3
UNLABELLED = -100


@dataclass(frozen=True)
class Unlabelled:
    """A clip's network inputs and first guess at its phones, with what loudness says of each."""

    spellings: Sequence[str]
    inputs: Floats
    guess: NDArray[np.int_]
    costs: Floats

    @classmethod
    def of(cls, sound: Sound, spellings: Sequence[str]) -> Unlabelled:
        """Prepare a clip."""
        return cls(spellings, aligner_inputs(sound), _even_split(sound, spellings), _costs(sound))


def _costs(sound: Sound) -> Floats:
    """Costs of silence and of a rime in each step.

    Loud voicing is not silence. A deep dip between loud steps is usually a closure, which belongs
    to the consonant after it.
    """
    level_db = sound.in_steps(sound.track.level_db).mean(1)
    before, after = (maximum_filter1d(level_db, 9, origin=origin) for origin in (4, -4))
    voiced = sound.in_steps(sound.track.voiced).mean(1)
    loud = np.clip((level_db - level_db.max() + 24) / 2, 0, 6) * (1 + voiced) / 2
    return np.column_stack([loud, np.clip((np.minimum(before, after) - level_db - 10) / 2, 0, 2)])


def _even_split(sound: Sound, spellings: Sequence[str]) -> NDArray[np.int_]:
    """Phones spread over the voiced part. Longer clips wait for the first network."""
    labels = np.full(len(sound.mel_db), UNLABELLED)
    track = sound.track
    voiced = np.flatnonzero(track.voiced & (track.level_db > track.level_db.max() - 25)) // 2
    if len(spellings) <= 2 and len(voiced):
        phones = np.concatenate([phones_of(spelling) for spelling in spellings])
        start, end = int(voiced[0]), min(int(voiced[-1]) + 1, len(labels))
        labels[: max(start - 10, 0)] = labels[end + 2 :] = SILENCE
        if phones[0] < FIRST_VOICED:
            labels[max(start - 3, 0) : start] = phones[0]
            phones = phones[1:]
        else:
            labels[:start] = SILENCE
        labels[start:end] = phones[np.arange(end - start) * len(phones) // max(end - start, 1)]
    return labels


def label_phones(clips: Sequence[Unlabelled], rng: np.random.Generator) -> list[Alignment | None]:
    """Align every clip; None for one that is too short for its spelling."""
    inputs = [clip.inputs for clip in clips]
    labels = [clip.guess for clip in clips]
    layers = LearningLayers({"step": 96, "step_out": len(PHONES)})

    def loss_of(group: list[int]) -> Array:
        steps, present = pack([inputs[i] for i in group])
        layers.present = {"step": present}
        wanted = torch.where(present[:, 0] > 0, pack([labels[i] for i in group])[0], UNLABELLED)
        return functional.cross_entropy(step_network(layers, steps, SPACINGS).float(), wanted)

    for done in range(ROUNDS):
        groups = batches([len(steps) for steps in inputs], 1 + 2000 // len(inputs), rng)
        network = TrainedLayers(fit(layers, loss_of, groups, f"Phone times {done + 1}/{ROUNDS}"))
        known = np.concatenate(labels)
        counts = np.bincount(known[known != UNLABELLED], minlength=len(PHONES)) + 1
        prior = (PRIOR_WEIGHT * np.log(counts / counts.sum())).astype(np.float32)
        alignments = [_aligned(clip, network, prior) for clip in clips]
        labels = [new.phones if new else old for new, old in zip(alignments, labels, strict=True)]
    return alignments


def _aligned(clip: Unlabelled, network: TrainedLayers, prior: Floats) -> Alignment | None:
    scores = np.log(softmax(step_network(network, clip.inputs, SPACINGS)) + 1e-3) - prior
    scores[:, SILENCE] -= clip.costs[:, 0]
    scores[:, FIRST_RIME:] -= clip.costs[:, 1:]
    return best_path(scores, np.zeros(len(scores), np.float32), clip.spellings)
