"""From a corpus to a folder of models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from tqdm import tqdm

from webapp.messages import InputError
from webapp.scoring.features import Sound
from webapp.scoring.store import ENCODER, ModelStore
from webapp.training.acoustics import Surroundings
from webapp.training.corpus import Clip, Corpus
from webapp.training.dataset import labelled_example
from webapp.training.examples import Examples
from webapp.training.labelling import Unlabelled, label_phones
from webapp.training.melodies import fit_melodies, speaker_range
from webapp.training.networks import train_aligner, train_encoder, train_tones
from webapp.training.papers import train_paper_models
from webapp.training.parallel import make_many
from webapp.training.phrasing import fit_phrasing
from webapp.training.utterance import Utterance
from webapp.training.whisper import Encoder

ALIGNER_EPOCHS = 2
TONE_EPOCHS = 3
ENCODER_EPOCHS = 1
LEAST_CLIPS = 100


def train_models(
    corpus: Corpus, models: ModelStore, *, leave_out: Sequence[str], examples: int, seed: int
) -> None:
    """Train the scorer's models on the `train` split, less the speakers to leave out.

    The networks learn from so many `examples`, each a varied copy of a clip or of part of one.
    """
    clips = corpus.split("train")
    if unknown := set(leave_out) - {clip.speaker for clip in clips}:
        raise InputError("The train split has no speaker %(name)s.", name=min(unknown))
    clips = [clip for clip in clips if clip.speaker not in leave_out]
    if len(clips) < LEAST_CLIPS:
        raise InputError(
            "Training needs at least %(least)d clips in the train split, and there are %(count)d.",
            least=LEAST_CLIPS,
            count=len(clips),
        )
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    encoder = Encoder()  # First, so that a failed download wastes no training.
    utterances = aligned_utterances(clips, rng)
    models.save("melodies", fit_melodies(utterances))
    models.save("phrasing", fit_phrasing(utterances, clips, rng))
    speech = [u.part(0, len(u.tones), margin=2).samples for u in utterances]
    surroundings = Surroundings(list(corpus.noises(held_out=False).values()), speech, rng)
    make = partial(labelled_example, Examples(utterances, surroundings, models))
    data = make_many(make, examples, rng, "Examples")
    models.save("aligner", train_aligner(data, ALIGNER_EPOCHS, rng))
    models.save("tones", train_tones(data, TONE_EPOCHS, rng))
    models.save("encoder_tones", train_encoder(encoder, data, ENCODER_EPOCHS, rng))
    encoder.export(models.folder / ENCODER)
    train_paper_models(utterances, models, rng)
    models.save_speakers(sorted({clip.speaker for clip in clips}))


def aligned_utterances(clips: Sequence[Clip], rng: np.random.Generator) -> list[Utterance]:
    """The clips with their phone times and their speakers' ranges."""
    recordings, unlabelled = [], []
    for clip in tqdm(clips, "Reading", mininterval=2):
        samples = clip.samples()
        sound = Sound.of(samples)
        unlabelled.append(Unlabelled.of(sound, clip.spellings))
        # The spectra are as large as the audio, and training does not use this copy.
        recordings.append((samples, replace(sound.track, spectra=np.empty((0, 0), np.float32))))
    speakers = defaultdict(list)
    for clip, recording, alignment in zip(
        clips, recordings, label_phones(unlabelled, rng), strict=True
    ):
        if alignment and recording[1].voiced.any():
            speakers[clip.speaker].append(
                Utterance(*recording, alignment, clip.spellings, clip.tones, clip.speaker)
            )
    voices = {speaker: speaker_range(own) for speaker, own in speakers.items()}
    return [replace(u, voice=voices[u.speaker]) for own in speakers.values() for u in own]
