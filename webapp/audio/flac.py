"""Samples as a FLAC file. `decode` gives back exactly their 16-bit values."""

from io import BytesIO

import av
import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pcm import to_pcm


def to_flac(samples: Floats) -> bytes:
    """A mono 16-bit file of at least one sample."""
    values = np.frombuffer(to_pcm(samples), "<i2")
    frame = av.AudioFrame.from_ndarray(values[None], format="s16", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    file = BytesIO()
    # The usual padding, room for later tags, would be half the size of a word.
    with av.open(file, "w", "flac", container_options={"metadata_header_padding": "0"}) as flac:
        stream = flac.add_stream("flac", SAMPLE_RATE, layout="mono", format="s16")
        flac.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
