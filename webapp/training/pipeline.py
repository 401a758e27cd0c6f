"""From a corpus to a folder of models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from tqdm import tqdm

from webapp.messages import InputError
from webapp.scoring.features import Sound
from webapp.scoring.networks import TrainedLayers
from webapp.scoring.store import ModelStore
from webapp.training.acoustics import Surroundings
from webapp.training.aligner import train_aligner
from webapp.training.cleaning import cleaned
from webapp.training.corpus import Clip, Corpus
from webapp.training.examples import Examples
from webapp.training.labelling import Unlabelled, label_phones
from webapp.training.melodies import fit_melodies, speaker_range
from webapp.training.papers import train_paper_models
from webapp.training.tones import tone_examples, train_tones
from webapp.training.utterance import Utterance

ALIGNER_EXAMPLES_PER_CLIP = 5
DRAFT_EXAMPLES_PER_CLIP = 2
DRAFT_EPOCHS = 2
TONE_EXAMPLES_PER_CLIP = 18
TONE_EPOCHS = 4
LEAST_CLIPS = 100


def train_models(corpus: Corpus, models: ModelStore, leave_out: Sequence[str], seed: int) -> None:
    """Train every model on the `train` split, less the speakers to leave out."""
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
    utterances = aligned_utterances(clips, rng)
    models.save("melodies", fit_melodies(utterances))
    speech = [u.part(0, len(u.tones), margin=2).samples for u in utterances]
    surroundings = Surroundings(list(corpus.noises(held_out=False).values()), speech, rng)
    examples = Examples(utterances, surroundings, models)
    models.save("aligner", train_aligner(examples, ALIGNER_EXAMPLES_PER_CLIP * len(clips), rng))

    stock = tone_examples(examples, DRAFT_EXAMPLES_PER_CLIP * len(clips), rng)
    draft = TrainedLayers(train_tones(stock, DRAFT_EPOCHS, rng))
    examples = Examples(cleaned(utterances, draft), surroundings, models)
    stock = tone_examples(examples, TONE_EXAMPLES_PER_CLIP * len(clips), rng)
    models.save("tones", train_tones(stock, TONE_EPOCHS, rng))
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
