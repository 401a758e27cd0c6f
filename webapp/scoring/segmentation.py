"""From samples to syllables, or to the reason why the recording cannot be judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.frames import HOP
from webapp.audio.pitch import OctaveCorrection
from webapp.messages import N_
from webapp.scoring.alignment import Alignment, align
from webapp.scoring.contours import Rime, rimes_of
from webapp.scoring.features import Sound, Spans
from webapp.scoring.measures import Measures, measure
from webapp.scoring.mismatch import mismatch, with_repeats
from webapp.scoring.phones import WHISPER
from webapp.scoring.result import Problem
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

SHORTEST_S = 0.08
SILENT_DB = -72.0
QUIET_DB = -52.0
LEAST_SPEECH_STEPS = 3
LEAST_VOICED_FRAMES = 2
CUT_OFF_DB = 15.0

REASONS: dict[Problem, str] = {
    "silent": N_("The recording is silent. Check that the right microphone is on, then speak."),
    "noise": N_("There is noise but no clear speech. Move closer or somewhere quieter."),
    "quiet": N_("The recording is too quiet to judge. Move closer to the microphone or speak up."),
    "clipped": N_("The recording is so loud that it is clipped. Move back from the microphone."),
    "whispered": N_(
        "That sounded whispered, with no pitch to judge. Use your full voice, near the microphone."
    ),
    "cut_off": N_("The recording cut off part of the speech. Start it, then say the whole word."),
    "too_few": N_("There were fewer syllables than the target has. Say all of it, once."),
    "too_many": N_("There were more syllables than the target has. Say only the target, once."),
    "twice": N_("It was said twice. Say it just once."),
    "other_word": N_("That did not sound like %(target)s. Listen to the model, then try again."),
}


@dataclass(frozen=True)
class Segmented:
    """A recording split into the target's syllables. Nothing here depends on their tones."""

    measures: Measures
    alignment: Alignment
    rimes: list[Rime]
    # What `grade_probabilities` gave for each profile: an evaluation asks for many targets.
    graded: dict[VoiceProfile | None, Floats] = field(default_factory=dict, compare=False)

    @property
    def sound(self) -> Sound:
        """The recording's pitch and spectrum."""
        return self.measures.sound

    @property
    def spans(self) -> Spans:
        """Start, rime start and end of each syllable, in steps."""
        return self.alignment.spans


def segment(
    samples: Floats,
    spellings: Sequence[str],
    models: ModelStore,
    *,
    live: bool = False,
    octaves: Sequence[OctaveCorrection] = (),
) -> Segmented | Problem:
    """Find the syllables with these toneless spellings in 16 kHz samples, or say why not.

    Only `live` capture can be cut off: files may be trimmed close.
    """
    if len(samples) < SHORTEST_S * SAMPLE_RATE:
        return "silent"
    return split(measure(samples, models, octaves), spellings, live=live)


def split(
    measures: Measures, spellings: Sequence[str], *, live: bool = False
) -> Segmented | Problem:
    """`segment`, for a recording that has been measured."""
    if problem := _problem_with_sound(measures, live):
        return problem
    alignment = align(measures.heard, spellings)
    if alignment is None:
        return "too_few"
    alignment = with_repeats(measures, alignment, spellings)
    if len(alignment.spans) == 2 * len(spellings):
        return "twice"
    if problem := mismatch(measures, alignment):
        return problem
    spans = alignment.spans[-len(spellings) :]  # A false start is not judged.
    return Segmented(
        measures, replace(alignment, spans=spans), rimes_of(measures.sound.track, spans)
    )


def _problem_with_sound(measures: Measures, live: bool) -> Problem | None:
    sound = measures.sound
    peak_db = sound.track.level_db.max()
    if peak_db < SILENT_DB:
        return "silent"
    if _is_clipped(measures.samples):
        return "clipped"
    speech = measures.heard.speech
    if measures.heard.phones[:, WHISPER].sum() > max(float(speech.sum()), LEAST_SPEECH_STEPS):
        return "whispered"
    if peak_db < QUIET_DB:
        return "quiet"
    if np.count_nonzero(speech > 0.8) < LEAST_SPEECH_STEPS:
        return "noise"
    if np.count_nonzero(sound.in_steps(sound.track.voiced)[speech > 0.5]) < LEAST_VOICED_FRAMES:
        return "whispered"
    loud = measures.level_db > peak_db - CUT_OFF_DB
    return "cut_off" if live and (loud & (speech > 0.5))[[0, -1]].any() else None


def _is_clipped(samples: Floats) -> bool:
    """Whether the loud stretches spend much of their time at a ceiling.

    Resampling and lossy codecs ripple the plateau, and it may since have been turned down. Real
    voices stay under 0.3, and even a pure tone reaches only 0.41.
    """
    blocks = np.abs(samples[: len(samples) // HOP * HOP]).reshape(-1, HOP)
    level = blocks.mean(1)
    loud = blocks[level > level.max() / 5.5, ::3].ravel()
    ceiling = np.partition(loud, rank := len(loud) * 98 // 100)[rank]
    return bool(np.mean(loud > 0.8 * ceiling) > (0.3 if ceiling > 0.9 else 0.45))
