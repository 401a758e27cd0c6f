"""A formant synthesiser: it sounds like a robot, but its tones can be scored like anyone's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.resynthesis import stretched
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring.melody import native_shapes
from webapp.scoring.phones import FIRST_RIME, FIRST_VOICED, PHONES, phones_of
from webapp.scoring.store import installed_models
from webapp.scoring.voice import VoiceProfile

Signal = NDArray[np.float64]

MARGIN_S = 0.3
ADULT = VoiceProfile()
TOP_HZ = 5000
KNOTS = 24
LEAD_POINTS = 2
# The first three formants in Hz. A sound that is not here is a nasal.
FORMANTS_HZ = {
    "a": (850, 1300, 2800),
    "o": (520, 850, 2800),
    "e": (540, 1300, 2800),
    "ê": (540, 2100, 2900),
    "i": (310, 2500, 3200),
    "y": (290, 2500, 3300),
    "u": (350, 720, 2700),
    "w": (320, 650, 2700),
    "v": (310, 2000, 2500),
    "ï": (390, 1650, 2700),
    "r": (420, 1500, 1950),
    "l": (350, 1400, 2900),
}
NASAL_HZ = (260, 1300, 2600)
UPPER_FORMANTS_HZ = (3900, 4700)
BANDWIDTHS_HZ = (100, 120, 170, 250, 300)
# Where a voiceless initial's noise is strongest in Hz, and its length in seconds.
HISSES = {
    "b": (800, 0.01), "d": (3500, 0.012), "g": (1800, 0.02),
    "p": (1200, 0.07), "t": (3000, 0.07), "k": (1800, 0.08), "f": (5000, 0.09), "h": (1400, 0.09),
    "j": (4800, 0.05), "q": (4800, 0.11), "x": (4800, 0.12),
    "zh": (3200, 0.04), "ch": (3200, 0.1), "sh": (3200, 0.12),
    "z": (6800, 0.05), "c": (6800, 0.1), "s": (6800, 0.12),
}  # fmt: skip


def spoken(
    target: Target,
    tones: Sequence[int] | None = None,
    *,
    voice: VoiceProfile = ADULT,
    seed: int = 0,
) -> Floats:
    """The target said in these tones, or else rightly, with faint hiss for `MARGIN_S` around it."""
    rng = np.random.default_rng(seed)
    tones = tones or [syllable.expected for syllable in target.syllables]
    shapes, lengths_s = native_shapes(tones, installed_models())
    parts = [_pause(MARGIN_S)]
    for syllable, tone, shape, length_s in zip(
        target.syllables, tones, shapes, lengths_s, strict=True
    ):
        phones = phones_of(syllable.spelling)
        if phones[0] < FIRST_VOICED:
            parts += [_pause(0.04), _hiss(*HISSES[PHONES[phones[0]]], rng)]
        sounds = [PHONES[phone].lstrip("-") for phone in phones if phone >= FIRST_VOICED]
        # The tone belongs to the rime, so m, n, l and r only lead up to it.
        lead = LEAD_POINTS * (FIRST_VOICED <= phones[0] < FIRST_RIME)
        levels = np.pad(shape + rng.normal(0, 0.06, len(shape)), (lead, 0), "edge")
        length_s *= len(levels) / len(shape) * rng.uniform(1.0, 1.15)
        voiced = _voiced(sounds, voice.hz(levels), length_s)
        parts.append(voiced * (0.15 if tone == NEUTRAL else 0.3))
    samples = np.concatenate([*parts, _pause(MARGIN_S)])
    return (samples + rng.normal(0, 2e-4, len(samples))).astype(np.float32)


def _pause(length_s: float) -> Signal:
    return np.zeros(round(length_s * SAMPLE_RATE))


def _hiss(centre_hz: float, length_s: float, rng: np.random.Generator) -> Signal:
    count = round(length_s * SAMPLE_RATE)
    band = 1 / (1 + ((np.fft.rfftfreq(count, 1 / SAMPLE_RATE) - centre_hz) / 1000) ** 2)
    noise = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * band, count)
    return np.asarray(0.02 * np.hanning(count) ** 0.5 * noise / noise.std())


def _voiced(sounds: list[str], f0_hz: Signal, length_s: float) -> Signal:
    """Harmonics of the pitch, weighted by formants that glide from each sound to the next."""
    count = round(length_s * SAMPLE_RATE)
    shares = [5 if at == _nucleus(sounds) else 1 for at in range(len(sounds))]
    path = [(*FORMANTS_HZ.get(sound, NASAL_HZ), *UPPER_FORMANTS_HZ) for sound in sounds]
    harmonics = np.arange(1, TOP_HZ // f0_hz.max() + 1)[:, None]
    hz = harmonics * stretched(f0_hz, KNOTS)
    gains = np.ones_like(hz) / harmonics
    for track, width_hz in zip(np.repeat(path, shares, axis=0).T, BANDWIDTHS_HZ, strict=True):
        formant_hz = stretched(track, KNOTS)
        gains *= formant_hz**2 / np.hypot(formant_hz**2 - hz**2, width_hz * hz)
    loudness = np.repeat([1 if sound in FORMANTS_HZ else 0.4 for sound in sounds], shares)
    effort = stretched(f0_hz / f0_hz.max(), KNOTS) ** 2  # A voice is softer when it is lower.
    gains *= effort * stretched(loudness, KNOTS) / np.linalg.norm(gains, axis=0)
    phase = 2 * np.pi * np.cumsum(stretched(f0_hz, count)) / SAMPLE_RATE
    sound = np.sum([stretched(gain, count) for gain in gains] * np.sin(harmonics * phase), axis=0)
    steps = np.arange(count)
    fade = np.minimum(np.minimum(steps / 300, (count - steps) / 900), 1)
    return np.asarray(fade * sound / np.abs(sound).max())


def _nucleus(sounds: list[str]) -> int:
    """The most open sound is the longest."""
    return int(np.argmax([FORMANTS_HZ.get(sound, NASAL_HZ)[0] for sound in sounds]))
