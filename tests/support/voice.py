"""Speech made to order, so that the scorer can be tested without the corpus.

`spoken` says a target in given tones. `syllable` says one syllable at given pitch levels, and
`said` makes a recording of several. `plain_tone` is no speech, for tests of signal code.
"""

import numpy as np

from webapp.audio import SAMPLE_RATE
from webapp.audio.resynthesis import stretched
from webapp.mandarin.target import parse_target
from webapp.scoring.melody import POINTS, Melody, phrase_melody
from webapp.scoring.voice import VoiceProfile
from webapp.synthesis.simulation import HISS, spoken
from webapp.synthesis.speech import speak_melody

__all__ = ["TONES", "plain_tone", "said", "spoken", "syllable"]

TONES = {1: (5, 5), 2: (3, 2.8, 3.6, 5), 3: (2.5, 1.5, 1, 1.5, 3), 4: (5, 4.8, 3, 1)}
VOICE = VoiceProfile(9, 11)
PEAK = 0.3


def syllable(levels, seconds=0.36, gain=1.0, voice=VOICE, spelling="da"):
    """The built-in voice, with a rime this long that passes through these Chao levels."""
    target = parse_target(f"{spelling}1")
    onset_s = phrase_melody(target).times_s[0, 1]
    times_s = np.array([[0, onset_s, onset_s + seconds]])
    melody = Melody((1,), times_s, stretched(np.array(levels), POINTS)[None])
    speech = speak_melody(target, melody, voice=voice)
    start, end = (round(time_s * SAMPLE_RATE) for time_s in speech.times_s[0])
    return _shaped(speech.samples[start:end], gain, rise=32)


def plain_tone(levels, seconds=0.36, gain=1.0, voice=VOICE):
    """A sawtooth whose pitch passes through these Chao levels, at an even loudness."""
    f0_hz = voice.hz(stretched(np.array(levels), round(seconds * SAMPLE_RATE)))
    phase = 2 * np.pi * np.cumsum(f0_hz) / SAMPLE_RATE
    sound = sum(np.sin(k * phase) / k * (k * f0_hz < 7000) for k in range(1, 60))
    return _shaped(sound, gain, rise=300)


def said(*syllables, margin_s=0.25):
    """Syllables with a closure between them, over faint hiss."""
    closure, margin = np.zeros(SAMPLE_RATE // 16), np.zeros(round(margin_s * SAMPLE_RATE))
    speech = np.concatenate([part for each in syllables for part in (closure, each)][1:])
    samples = np.concatenate([margin, speech, margin])
    return (samples + np.random.default_rng(1).normal(0, HISS, len(samples))).astype(np.float32)


def _shaped(sound, gain, rise):
    steps = np.arange(len(sound))
    envelope = np.minimum(np.minimum(steps / rise, 1), (len(sound) - steps) / 300)
    return gain * PEAK * envelope * sound / np.abs(sound).max()
