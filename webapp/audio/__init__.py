"""Samples in, measurements out. Samples are mono float32 at `SAMPLE_RATE`, full scale 1."""

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
MAX_RECORDING_S = 30

Floats = NDArray[np.float32]
