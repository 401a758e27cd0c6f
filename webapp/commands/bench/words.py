"""What the clients say: a sample of HSK 1 in the built-in voice, cut as the page would cut it."""

from dataclasses import dataclass

import numpy as np

from webapp.audio import SAMPLE_RATE
from webapp.audio.pcm import to_pcm
from webapp.mandarin.sets import builtin_sets
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import spoken

SET = "hsk3-1"
WORDS = 24
CHUNK_SAMPLES = 1600  # As in static/js/audio/pcm.js.
CHUNK_S = CHUNK_SAMPLES / SAMPLE_RATE
ROOM_DB = -60
AFTER_S = 3  # More than the server ever waits for the next syllable.
VOICES_ST = (3, 19)  # From a man to a child.


@dataclass(frozen=True)
class SpokenWord:
    """`chunks` run on into the room's noise, until the server has heard enough."""

    prompt: dict[str, str | int]
    syllables: int
    chunks: list[bytes]


def recorded_words() -> list[SpokenWord]:
    """The same on every run."""
    items, rng = builtin_sets()[SET].items, np.random.default_rng(0)
    words = []
    for index in map(int, rng.choice(len(items), WORDS, replace=False)):
        target = items[index].target()
        voice = VoiceProfile(rng.uniform(*VOICES_ST))
        samples = np.pad(spoken(target, voice=voice, seed=index), (0, AFTER_S * SAMPLE_RATE))
        samples += rng.normal(0, 10 ** (ROOM_DB / 20), len(samples))
        whole = samples[: len(samples) // CHUNK_SAMPLES * CHUNK_SAMPLES]
        chunks = [to_pcm(chunk) for chunk in whole.reshape(-1, CHUNK_SAMPLES)]
        words.append(SpokenWord({"set": SET, "item": index}, len(target.syllables), chunks))
    return words
