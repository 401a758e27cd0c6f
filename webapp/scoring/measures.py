"""What can be measured of a recording without knowing what it should say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock

import numpy as np
from cachetools import TTLCache
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from webapp.audio import Floats
from webapp.audio.pitch import OctaveCorrection
from webapp.scoring.alignment import Posteriors
from webapp.scoring.encoder import Encoded
from webapp.scoring.features import STEP_S, Sound, aligner_inputs
from webapp.scoring.networks import ALIGNER_SPACINGS, TrainedLayers, step_network
from webapp.scoring.phones import SILENCE
from webapp.scoring.store import ModelStore

MAYBE_SPEECH = 0.6  # A step whose probability of silence is under this.
ENCODER_MARGIN_STEPS = 9  # As much quiet as the encoder's examples have around them.
ENCODER_SAY = 0.65  # Its share in the phones: it has heard far more voices than the aligner.
ABOVE_BACKGROUND_DB = (10, 16)
SYLLABLE_STEPS = 17
LEAST_SILENT_STEPS = 5

KEPT_FOR_S = 3
KEPT_AUDIO_S = 90  # A word from each of a large class.


@dataclass(frozen=True)
class Measures:
    """The pitch and the spectrum, and what the networks hear in them.

    Each network runs when first needed: silence and clipping are refused without any.
    """

    samples: Floats
    sound: Sound
    models: ModelStore

    @cached_property
    def encoded(self) -> Encoded:
        """The encoder costs the most, so it skips the quiet before and after the speech."""
        start, end = self._sounding[[0, -1]].tolist()
        end = min(end + ENCODER_MARGIN_STEPS, len(self.sound.mel_db))
        steps = slice(max(start - ENCODER_MARGIN_STEPS, 0), end)
        return Encoded.of(self.samples, steps, self.models)

    @cached_property
    def heard(self) -> Posteriors:
        """The phones and onsets, by the aligner and the encoder together."""
        logits = self._aligner_logits.copy()
        if len(self._sounding):
            logits[self.encoded.steps] *= 1 - ENCODER_SAY
            logits[self.encoded.steps] += ENCODER_SAY * self.encoded.sounds
        return Posteriors.of(self.sound, logits)

    @property
    def syllables(self) -> float:
        """The expected number of the speaker's own syllables, so not a whole number."""
        return float(self.heard.onsets @ self.foreground)

    @cached_property
    def level_db(self) -> Floats:
        """The level in each step."""
        return np.asarray(self.sound.in_steps(self.sound.track.level_db).max(1))

    @cached_property
    def foreground(self) -> Floats:
        """From 0 to 1 for each step: whether what follows stands out from the noise around."""
        level_db, silence = self.level_db, self.heard.phones[:, SILENCE] > 0.5
        if np.count_nonzero(silence) < LEAST_SILENT_STEPS:
            return np.ones_like(level_db)
        following_db = maximum_filter1d(level_db, SYLLABLE_STEPS, origin=-(SYLLABLE_STEPS // 2))
        above_db = following_db - np.median(level_db[silence])
        return np.asarray(np.interp(above_db, ABOVE_BACKGROUND_DB, (0, 1)).astype(np.float32))

    @cached_property
    def _aligner_logits(self) -> Floats:
        aligner = TrainedLayers(self.models["aligner"])
        return np.asarray(step_network(aligner, aligner_inputs(self.sound), ALIGNER_SPACINGS))

    @cached_property
    def _sounding(self) -> NDArray[np.intp]:
        """The steps in which the aligner alone suspects speech."""
        silence = Posteriors.of(self.sound, self._aligner_logits).phones[:, SILENCE]
        return np.flatnonzero(silence < MAYBE_SPEECH)


_ahead: TTLCache[tuple[Path, bytes], Measures] = TTLCache(
    KEPT_AUDIO_S, KEPT_FOR_S, getsizeof=lambda kept: len(kept.sound.mel_db) * STEP_S
)
_using_ahead = Lock()


def measure(
    samples: Floats, models: ModelStore, octaves: Sequence[OctaveCorrection] = ()
) -> Measures:
    """Measure samples, unless `measure_ahead` has just done so."""
    with _using_ahead:
        kept = None if octaves else _ahead.get((models.folder, samples.tobytes()))
    return kept or _measured(samples, models, octaves)


def measure_ahead(samples: Floats, models: ModelStore) -> Measures:
    """Measure a live recording in a pause. If nothing more is said, its verdict comes sooner."""
    measures = _measured(samples, models, ())
    with _using_ahead:
        _ahead[models.folder, samples.tobytes()] = measures
    return measures


def _measured(samples: Floats, models: ModelStore, octaves: Sequence[OctaveCorrection]) -> Measures:
    samples = samples - samples.mean() if len(samples) else samples  # Some sound cards add DC.
    sound = Sound.of(samples)
    if octaves:
        sound = Sound(sound.track.corrected(octaves), sound.mel_db)
    return Measures(samples, sound, models)
