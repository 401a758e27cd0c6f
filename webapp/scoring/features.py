"""What the networks are shown. They work in steps of two pitch frames, 20 ms."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webapp.audio import Floats
from webapp.audio.autocorrelation import STEP_ST, periodicity
from webapp.audio.frames import HOP, HOP_S
from webapp.audio.pitch import GRID_ST, PitchTrack, track_pitch
from webapp.audio.spectrum import mel_spectrum, whisper_spectrum

STEP_S = 2 * HOP_S
Spans = NDArray[np.int_]

MARGIN_STEPS = 5
POINTS = 6
PLACE_COLUMNS = 3
_PATCH = np.arange(-60, 61, 3)


@dataclass(frozen=True)
class Sound:
    """A recording's measurements: its pitch track and its mel spectrum in dB."""

    track: PitchTrack
    mel_db: Floats

    @classmethod
    def of(cls, samples: Floats) -> Sound:
        """Measure samples."""
        track = track_pitch(samples)
        return cls(track, mel_spectrum(samples)[: len(track.f0_hz) // 2])

    def in_steps(self, values: NDArray[np.generic]) -> Floats:
        """Per-frame values as two columns, one row a step."""
        return values[: 2 * len(self.mel_db)].reshape(-1, 2).astype(np.float32)


def aligner_inputs(sound: Sound) -> Floats:
    """Spectrum, voicing and pitch movement for each step, whatever the recording's gain."""
    track = sound.track
    return np.hstack(
        [
            _relative(sound.mel_db, 70),
            sound.in_steps(_relative(track.level_db, 60)),
            sound.in_steps(track.strength * 2 - 1),
            sound.in_steps(track.voiced),
            sound.in_steps(_slope(track.bridged_st())),
        ]
    )


def encoder_inputs(samples: Floats, steps: slice) -> Floats:
    """Whisper's spectrum, with two frames in the row for each of these steps.

    It is scaled as Whisper scales it, with its loudest cell at a usual speaking level.
    """
    count = steps.stop - steps.start
    mel_db = whisper_spectrum(samples[2 * HOP * steps.start : 2 * HOP * steps.stop])[: 2 * count]
    return np.asarray(np.maximum(mel_db - mel_db.max(), -80) / 40 + 1.3).reshape(count, -1)


@dataclass(frozen=True)
class ToneInputs:
    """Rows for each step and each syllable, and the `POINTS` steps that sample each syllable.

    The steps are those in the recording's `window`. Their last `PLACE_COLUMNS` say where each
    lies in its syllable.
    """

    window: slice
    steps: Floats
    syllables: Floats
    points: NDArray[np.int_]


def tone_inputs(sound: Sound, spans: Spans, centre_st: float | None) -> ToneInputs:
    """Describe the syllables at `spans` (start, rime start, end, in steps) to the tone network.

    Pitch is in semitones about the utterance's own median and is never rescaled, so a flat voice
    looks flat. Beside the one track goes the autocorrelation around that median, from which the
    network can recover what the track got wrong; and the same for only the energy that is new in
    each step, which follows the voice through a room's echo or a steady hum. `centre_st` is the
    speaker's level 3, if that is known. The spectrum's shape is left out: with few training voices
    it teaches the speaker and the word instead of the tone.
    """
    first = max(spans[0, 0] - MARGIN_STEPS, 0)
    last = min(spans[-1, 2] + MARGIN_STEPS, len(sound.mel_db))
    spans = spans - first
    track = sound.track.cut(2 * first, 2 * last)
    step = np.arange(last - first)
    own = spans[np.maximum(np.searchsorted(spans[:, 0], step, "right") - 1, 0)]
    inside = (step >= own[:, 0]) & (step < own[:, 2])
    position = np.clip((step - own[:, 1] + 0.5) / (own[:, 2] - own[:, 1]), -0.5, 1.5)

    track = track.within(np.repeat(inside, 2))
    median_st = track.median_st()
    columns = np.clip(round((median_st - GRID_ST[0]) / STEP_ST) + _PATCH, 0, len(GRID_ST) - 1)
    spectra = track.spectra[::2] + track.spectra[1::2]
    compressed = np.cbrt(spectra)
    earlier = np.zeros_like(compressed)
    earlier[2:] = compressed[:-2]
    earlier[3:] = np.maximum(earlier[3:], compressed[:-3])
    fresh = np.maximum(compressed - 0.8 * earlier, 0.02 * compressed)
    steps = np.column_stack(
        [
            _pitch_columns(track).reshape(len(step), -1),
            np.clip(periodicity(spectra, columns), 0, 1) ** 2 * 2,
            np.clip(periodicity(fresh, columns), -0.3, 1) * 1.5,
            fresh.sum(1) / (compressed.sum(1) + 1e-12) * 2,
            _relative(sound.mel_db[first:last].max(1), 60),
            inside,
            inside & (step >= own[:, 1]),
            position,
        ]
    )

    lengths = np.log(np.column_stack([spans[:, 2] - spans[:, 0], spans[:, 2] - spans[:, 1]]))
    ratios = np.diff(lengths, axis=0, prepend=lengths[:1])
    index = np.arange(len(spans))
    height = 0 if centre_st is None else np.clip((median_st - centre_st) / 4, -3, 3)
    syllables = np.column_stack(
        [
            (lengths - 2.5) * 2,
            ratios * 3,
            np.log1p(spans[:, 0] - np.append(spans[0, 0], spans[:-1, 2])) / 2,
            index == 0,
            index == index[-1],
            np.full(len(spans), centre_st is not None),
            np.full(len(spans), height),
            np.full(len(spans), median_st / 12 - 1),
        ]
    )
    fractions = (np.arange(POINTS) + 0.5) / POINTS
    points = (spans[:, 1:2] + fractions * (spans[:, 2:] - spans[:, 1:2])).astype(int)
    window = slice(int(first), int(last))
    return ToneInputs(window, steps.astype(np.float32), syllables.astype(np.float32), points)


def _pitch_columns(track: PitchTrack) -> Floats:
    """For each frame: pitch about the median, its slope, voicing, periodicity and loudness."""
    pitch_st = track.bridged_st()
    columns = [
        np.clip(pitch_st - track.median_st(), -15, 15) / 4,
        _slope(pitch_st),
        track.voiced,
        track.strength * 2 - 1,
        _relative(track.level_db, 50),
    ]
    return np.column_stack(columns).astype(np.float32)


def _relative(level_db: Floats, depth_db: float) -> Floats:
    """Levels from -2 (`depth_db` or more below the loudest) to 2 (the loudest)."""
    scaled: Floats = np.maximum(level_db - level_db.max(), -depth_db) * (4 / depth_db) + 2
    return scaled


def _slope(pitch_st: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.tanh(np.gradient(pitch_st) * 1.5) * 1.5
