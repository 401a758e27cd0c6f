"""The built-in voice as if a person had recorded it, for the demo, the benchmarks and tests."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.mandarin.target import Target
from webapp.scoring.melody import phrase_melody
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.speech import MARGIN_S, speak_melody

ADULT = VoiceProfile()
WAIT_S = 0.3
HISS = 2e-4  # -74 dB, a quiet room.
GAIN = 0.4
PACES = (0.88, 1.0)
UNSTEADINESS = 0.05  # In Chao levels.


def spoken(
    target: Target,
    tones: Sequence[int] | None = None,
    *,
    voice: VoiceProfile = ADULT,
    seed: int = 0,
) -> Floats:
    """A recording of the target in these tones, or else the right ones. Each seed is one try."""
    rng = np.random.default_rng(seed)
    melody = phrase_melody(target, tones).paced(rng.uniform(*PACES))
    melody = replace(melody, levels=rng.normal(melody.levels, UNSTEADINESS))
    samples = GAIN * speak_melody(target, melody, voice=voice).samples
    samples = np.pad(samples, round((WAIT_S - MARGIN_S) * SAMPLE_RATE))
    return (samples + rng.normal(0, HISS, len(samples))).astype(np.float32)
