"""Samples as a FLAC file. `decode` gives back exactly their 16-bit values."""

from io import BytesIO

import numpy as np
import soundfile

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pcm import to_pcm


def to_flac(samples: Floats) -> bytes:
    """A mono 16-bit file of at least one sample.

    Not by PyAV: its encoder takes 7 MB, which each of a server's threads would then keep.
    """
    file = BytesIO()
    soundfile.write(file, np.frombuffer(to_pcm(samples), "<i2"), SAMPLE_RATE, format="FLAC")
    return file.getvalue()
