"""Samples as they travel between browser and server: 16-bit little-endian integers."""

import base64

import numpy as np

from webapp.audio import Floats

SAMPLE_BYTES = 2
FULL_SCALE = 32768


def from_pcm(pcm: bytes | bytearray) -> Floats:
    """Samples from a whole number of 16-bit values."""
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(FULL_SCALE)


def to_pcm(samples: Floats) -> bytes:
    """The inverse of `from_pcm`; samples beyond full scale are clipped."""
    return (
        np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i2").tobytes()
    )


def to_base64(samples: Floats) -> str:
    """Samples for a JSON answer."""
    return base64.b64encode(to_pcm(samples)).decode()
