"""What the clients say with `--corpus`: people's own phrases, over the corpus's cafe noise."""

import math
from pathlib import Path

import click
import numpy as np

from webapp.audio import SAMPLE_RATE
from webapp.audio.decoding import decode
from webapp.audio.pcm import to_pcm
from webapp.commands.bench.words import AFTER_S, CHUNK_SAMPLES, WORDS, SpokenWord
from webapp.tabular.listing import read_rows

NOISE = "noise/cafe.flac"
SYLLABLES = range(4, 11)  # A textbook's phrases and short sentences.
SPEECH_DB = -26
NOISE_DB = SPEECH_DB - 15  # A busy classroom, with the phone held close.
BEFORE_S = 0.5


def recorded_phrases(manifest: Path) -> list[SpokenWord]:
    """The same on every run. Raises `InputError` for a manifest or a clip that cannot be read."""
    rows = [
        row.cells
        for row in read_rows(manifest, ("path", "pinyin"), ("split",))
        if row.cells["split"] != "test" and len(row.cells["pinyin"].split()) in SYLLABLES
    ]
    if not rows or not (manifest.parent / NOISE).is_file():
        raise click.ClickException(
            f"{manifest} needs clips of {SYLLABLES[0]} to {SYLLABLES[-1]} syllables, and {NOISE}"
            " beside it."
        )
    noise, rng = decode(manifest.parent / NOISE, limit_s=math.inf), np.random.default_rng(0)
    noise *= 10 ** (NOISE_DB / 20) / noise.std()
    phrases = []
    for row in (rows[index] for index in rng.permutation(len(rows))[:WORDS]):
        speech = decode(manifest.parent / row["path"])
        speech *= 10 ** (SPEECH_DB / 20) / speech.std()
        samples = np.pad(speech, (round(BEFORE_S * SAMPLE_RATE), AFTER_S * SAMPLE_RATE))
        samples += np.resize(np.roll(noise, rng.integers(len(noise))), len(samples))
        whole = samples[: len(samples) // CHUNK_SAMPLES * CHUNK_SAMPLES]
        chunks = [to_pcm(chunk) for chunk in whole.reshape(-1, CHUNK_SAMPLES)]
        prompt: dict[str, str | int] = {"text": row["pinyin"], "reading": 0}
        phrases.append(SpokenWord(prompt, len(row["pinyin"].split()), chunks))
    return phrases
