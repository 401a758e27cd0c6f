"""What happens to speech on its way to the scorer: rooms, noise and microphones."""

from collections.abc import Sequence

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq
from scipy.ndimage import uniform_filter1d
from scipy.signal import fftconvolve, istft, stft

from webapp.audio import SAMPLE_RATE, Floats

Random = np.random.Generator


def speech_power(samples: Floats) -> float:
    """Mean power of the 20 ms blocks within 25 dB of the loudest."""
    blocks = np.mean(samples[: len(samples) // 320 * 320].reshape(-1, 320) ** 2, axis=1)
    return float(blocks[blocks >= blocks.max() / 10**2.5].mean())


def excerpt(noise: Floats, length: int, rng: Random) -> Floats:
    """A stretch from a random place, wrapping round at the end."""
    return noise.take(np.arange(length) + rng.integers(len(noise)), mode="wrap")


def with_noise(samples: Floats, noise: Floats, snr_db: float, rng: Random) -> Floats:
    """Speech with noise `snr_db` below its `speech_power`."""
    added = excerpt(noise, len(samples), rng)
    ratio = speech_power(samples) / (float(np.mean(added**2)) + 1e-12)
    return np.asarray(samples + added * np.float32(ratio**0.5 * 10 ** (-snr_db / 20)))


def in_room(samples: Floats, response: Floats) -> Floats:
    """Speech in a room, at the same times and about the same level."""
    delay = int(np.abs(response).argmax())
    wet: Floats = fftconvolve(samples, response[: len(samples) + delay])[delay:][: len(samples)]
    return np.asarray(wet * (np.abs(samples).max() / (np.abs(wet).max() + np.float32(1e-9))))


def coloured(samples: Floats, rng: Random) -> Floats:
    """Through a random microphone: an uneven response, sometimes with no bass or no treble."""
    size = next_fast_len(len(samples) + 256, real=True)
    hz = rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32) + 1
    knots = np.array([0, 150, 300, 600, 1200, 2400, 4500, 8000])
    gain = 10 ** (np.interp(hz, knots, np.cumsum(rng.normal(0, 3.5, len(knots)))) / 20)
    if rng.random() < 0.25:
        gain /= 1 + (rng.uniform(80, 400) / hz) ** 3
    if rng.random() < 0.2:
        gain /= 1 + np.minimum(hz / rng.uniform(3000, 6000), 2) ** 30
    return np.asarray(irfft(rfft(samples, size) * gain.astype(np.float32))[: len(samples)])


def whispered(samples: Floats, rng: Random) -> Floats:
    """The same formants on a breath instead of a voice."""
    hz, _, spectra = stft(samples, SAMPLE_RATE, nperseg=256)
    envelope = np.sqrt(np.abs(uniform_filter1d(np.abs(spectra) ** 2, 7, axis=0)))
    envelope /= 1 + (rng.uniform(100, 900) / (hz[:, None] + 1)) ** 3
    breath = stft(rng.normal(size=len(samples)), nperseg=256)[2]
    return np.asarray(istft(envelope * breath)[1][: len(samples)], dtype=np.float32)


class Surroundings:
    """A stock of invented rooms, and of noises made from recordings, speech and chance."""

    def __init__(self, recorded: Sequence[Floats], speech: Sequence[Floats], rng: Random) -> None:
        self.rooms = [_room(rng) for _ in range(1000)]
        length = 10 * SAMPLE_RATE
        self.noises = []
        for _ in range(40):
            hiss = _hiss(length, rng)
            crowd = self._crowd(speech, length, rng)
            busy = crowd + 0.3 * hiss + rng.uniform(0, 1) * self._clatter(length, rng)
            self.noises += [hiss, crowd, busy, busy, hiss + _hum(length, rng)]
            self.noises.append(0.1 * hiss + self._clatter(length, rng))
            self.noises += [coloured(excerpt(noise, length, rng), rng) for noise in recorded]

    def noise(self, rng: Random) -> Floats:
        """One of the noises."""
        return self.noises[rng.integers(len(self.noises))]

    def heard(self, samples: Floats, rng: Random) -> Floats:
        """Speech in random surroundings, often quiet ones."""
        if rng.random() < 0.33:
            samples = in_room(samples, self.rooms[rng.integers(len(self.rooms))])
        if rng.random() < 0.7:
            samples = coloured(samples, rng)
        if rng.random() < 0.6:
            snr_db = rng.uniform(4, 18) if rng.random() < 0.55 else rng.uniform(18, 45)
            samples = with_noise(samples, self.noise(rng), snr_db, rng)
        if rng.random() < 0.04:
            ceiling = np.abs(samples).max() * np.float32(rng.uniform(0.4, 0.9))
            samples = np.clip(samples, -ceiling, ceiling)
        return samples

    def _crowd(self, speech: Sequence[Floats], length: int, rng: Random) -> Floats:
        talkers = [
            _unit(
                np.concatenate([_unit(speech[int(i)]) for i in rng.integers(len(speech), size=12)])
            )
            for _ in range(rng.integers(4, 14))
        ]
        mixed = np.sum([excerpt(t, length, rng) * 10 ** rng.uniform(-0.4, 0) for t in talkers], 0)
        if rng.random() < 0.6:
            mixed = in_room(mixed, self.rooms[rng.integers(len(self.rooms))])
        return _unit(coloured(mixed, rng))

    def _clatter(self, length: int, rng: Random) -> Floats:
        """Knocks, clinks, breaths and beeps."""
        events = np.zeros(length, np.float32)
        time_s = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
        for start in rng.integers(length - len(time_s), size=rng.integers(8, 30)):
            ring = np.sin(2 * np.pi * time_s * np.exp(rng.uniform(np.log(400), np.log(6000))))
            source = ring if rng.random() < 0.4 else _hiss(len(time_s), rng)
            decay = np.exp(-time_s / np.exp(rng.uniform(np.log(0.002), np.log(0.12))))
            swell = np.sin(2 * np.pi * time_s) ** 2 / 4
            envelope = decay if rng.random() < 0.85 else swell
            events[start : start + len(time_s)] += source * envelope * 10 ** rng.uniform(-1, 0)
        return _unit(events)


def _unit(samples: Floats) -> Floats:
    return np.asarray((samples / (samples.std() + 1e-9)).astype(np.float32))


def _hiss(length: int, rng: Random) -> Floats:
    spectrum = rfft(rng.normal(size=length))
    hz = rfftfreq(length, 1 / SAMPLE_RATE)
    return _unit(coloured(irfft(spectrum / (hz + 30) ** rng.uniform(0, 1), length), rng))


def _hum(length: int, rng: Random) -> Floats:
    hz = rng.choice([50, 60, 100, 120, rng.uniform(80, 500)])
    phase = 2 * np.pi * hz * np.arange(length) / SAMPLE_RATE
    hum = np.sum([np.sin(k * phase) * rng.random() / k for k in range(1, rng.integers(2, 9))], 0)
    return _unit(hum.astype(np.float32)) * np.float32(10 ** rng.uniform(-0.3, 1))


def _room(rng: Random) -> Floats:
    """The direct sound, a few echoes, then a tail of noise whose treble dies first."""
    time_s = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    decay = 10 ** (-3 * time_s / np.exp(rng.uniform(np.log(0.2), np.log(2.0))))
    treble, middle, bass = rng.normal(size=(3, len(time_s)))
    tail = treble * decay**1.5 + 2 * uniform_filter1d(middle, 8) * decay
    tail += rng.uniform(0, 6) * uniform_filter1d(bass, 50) * decay ** rng.uniform(0.3, 1)
    tail[rng.integers(50, 900, 8)] += rng.normal(0, 8, 8)
    tail[: rng.integers(20, 150)] = 0
    response = tail / np.linalg.norm(tail) * 10 ** (rng.uniform(-12, 11) / 20)
    response[0] = max(1, 1.01 * np.abs(response).max())
    return np.asarray(response, dtype=np.float32)
