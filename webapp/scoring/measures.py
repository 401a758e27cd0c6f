"""What can be measured of a recording without knowing what it should say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock

from cachetools import TTLCache

from webapp.audio import Floats
from webapp.audio.pitch import OctaveCorrection
from webapp.scoring.alignment import Posteriors
from webapp.scoring.features import STEP_S, Sound
from webapp.scoring.networks import TrainedLayers
from webapp.scoring.store import ModelStore

KEPT_FOR_S = 3
KEPT_AUDIO_S = 90  # A word from each of a large class.


@dataclass(frozen=True)
class Measures:
    """The pitch and the spectrum, and the phones that the aligner hears in them."""

    sound: Sound
    models: ModelStore

    @cached_property
    def heard(self) -> Posteriors:
        """Worked out when first needed: silence and clipping are refused without it."""
        return Posteriors.of(self.sound, TrainedLayers(self.models["aligner"]))

    @property
    def syllables(self) -> float:
        """The expected number of syllable onsets, so not a whole number."""
        return float(self.heard.onsets.sum())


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
    sound = Sound.of(samples)
    if octaves:
        sound = Sound(sound.track.corrected(octaves), sound.mel_db)
    return Measures(sound, models)
