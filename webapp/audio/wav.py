"""Samples as a WAV file, which every phonetics program opens."""

import wave
from io import BytesIO

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pcm import SAMPLE_BYTES, to_pcm


def wav(samples: Floats) -> bytes:
    """A mono 16-bit file."""
    file = BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, SAMPLE_BYTES, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes(to_pcm(samples))
    return file.getvalue()
