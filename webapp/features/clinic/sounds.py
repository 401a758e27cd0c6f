"""What the child hears: a word to imitate or to point to, in the voice that their record names."""

import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP
from webapp.drills.prompt import Prompt
from webapp.features.clinic.tables import Child, ListeningTrial, Voice
from webapp.features.voices.models import list_recording, native_recording
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import picture_words
from webapp.mandarin.target import Target
from webapp.server.scoring_pool import scoring_pool
from webapp.synthesis.speech import speak

# Speech's long-term spectrum is roughly level over these frequencies, and falls steadily above.
LEVEL_HZ = (100, 500)
FALL_DB_PER_OCTAVE = 9
# The noise starts first, and lasts as long for every word, so that its length is no clue.
LEAD_S, NOISE_S, FADE_S = 0.5, 2.0, 0.05
ACTIVE_DB = 25  # A word's level is that of its frames within this of the loudest.
PEAK = 0.9


def prompt_sound(child: Child, item: Item) -> Floats:
    """A word to imitate. A list's own recording of it comes first."""
    prompt = Prompt({}, item.target(), recording_id=item.recording_id)
    found = list_recording(prompt) or (child.voice == "recording" and native_recording(prompt))
    return found.samples if found else _built_in(prompt.target)


def trial_sound(child: Child, trial: ListeningTrial) -> tuple[Floats, Voice]:
    """A trial's word, and whose voice it is. Both words of a pair have the same voice."""
    spoken, other = (Prompt({}, picture_words()[w].target()) for w in (trial.spoken, trial.other))
    native = child.voice == "recording" and native_recording(other) and native_recording(spoken)
    samples = native.samples if native else _built_in(spoken.target)
    if trial.snr_db is not None:
        samples = in_noise(samples, trial.snr_db)
    return samples, "recording" if native else "built-in"


def in_noise(speech: Floats, snr_db: float) -> Floats:
    """The speech in steady speech-shaped noise, which is the same every time."""
    lead = round(LEAD_S * SAMPLE_RATE)
    count = max(round(NOISE_S * SAMPLE_RATE), lead + len(speech))
    power = np.square(speech[: len(speech) // HOP * HOP]).reshape(-1, HOP).mean(1)
    level = np.sqrt(power[power > power.max() / 10 ** (ACTIVE_DB / 10)].mean())
    edge_s = np.minimum(np.arange(count), np.arange(count)[::-1]) / SAMPLE_RATE
    mixed = _noise(count) * level / 10 ** (snr_db / 20) * np.minimum(edge_s / FADE_S, 1)
    mixed[lead : lead + len(speech)] += speech
    return np.asarray(mixed * PEAK / np.abs(mixed).max(), np.float32)


def _noise(count: int) -> Floats:
    """With an RMS of 1."""
    hz = np.fft.rfftfreq(count, 1 / SAMPLE_RATE)
    octaves_above = np.log2(np.maximum(hz / LEVEL_HZ[1], 1))
    gain = (hz >= LEVEL_HZ[0]) * 10 ** (-FALL_DB_PER_OCTAVE * octaves_above / 20)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(0).normal(size=count)) * gain, count)
    return np.asarray(noise / noise.std(), np.float32)


def _built_in(target: Target) -> Floats:
    return scoring_pool.call(speak, target).samples
