"""The one scoring function, behind the socket, uploads and the command line."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import OctaveCorrection
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.scoring import grading
from webapp.scoring.advice import advice_for
from webapp.scoring.features import STEP_S
from webapp.scoring.hearing import REASONS, Hearing, hear
from webapp.scoring.judgement import Judgement, Method
from webapp.scoring.melody import EDGE, fitted_voice, native_shapes
from webapp.scoring.papers import tang_yin, xu
from webapp.scoring.result import Contour, Result, SyllableResult
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import VoiceProfile

METHODS: dict[str, Method] = {
    "tonetrace": grading.judge,
    "xu": xu.judge,
    "tang-yin-gmm": tang_yin.GMM,
    "tang-yin-mlp": tang_yin.MLP,
}
DEFAULT_METHOD = "tonetrace"
DRIFT_ST = 1.0
TEMPOS = (0.85, 1.4)
NEUTRAL_SHARE = 0.55


def score(
    samples: Floats,
    target: Target,
    *,
    profile: VoiceProfile | None = None,
    live: bool = False,
    octaves: Sequence[OctaveCorrection] = (),
    method: str = DEFAULT_METHOD,
    models: ModelStore | None = None,
) -> Result:
    """Judge 16 kHz samples against a target.

    `live` says that they come from a microphone. `octaves` are a person's corrections to the pitch.
    """
    models = models or installed_models()
    spellings = [syllable.spelling for syllable in target.syllables]
    hearing = hear(samples, spellings, models, live=live, octaves=octaves)
    if not isinstance(hearing, Hearing):
        return Result("unscorable", hearing, REASONS[hearing])
    judgements = METHODS[method](hearing, target, profile, models)
    voice = fitted_voice(hearing.rimes, [j.heard for j in judgements], models)
    scale = _scale(voice, profile)
    syllables = _syllables(hearing, target, judgements, scale, models)
    worst = max(
        syllables, key=lambda s: (s.verdict == "wrong", s.verdict == "faulty", s.confidence)
    )
    return Result("scored", syllables=syllables, advice=worst.advice, scale=scale, voice=voice)


@cache
def model_version() -> str:
    """Names the shipped models, for storing beside a result."""
    return installed_models().version()


def _scale(voice: VoiceProfile, profile: VoiceProfile | None) -> VoiceProfile:
    """The range to draw in: the profile's, moved if this attempt plainly lies elsewhere."""
    if profile is None or not profile.is_settled:
        return voice
    drift_st = np.clip(profile.centre_st - voice.centre_st, -DRIFT_ST, DRIFT_ST)
    return VoiceProfile(voice.centre_st + float(drift_st), profile.span_st, profile.syllables)


def _tempo(hearing: Hearing, heard: list[int], models: ModelStore) -> float:
    """The speaker's length for a rime over a native's, within what is worth copying."""
    said_s = np.array([rime.length_s for rime in hearing.rimes])
    return float(np.clip(np.median(said_s / native_shapes(heard, models)[1]), *TEMPOS))


def _syllables(
    hearing: Hearing,
    target: Target,
    judgements: list[Judgement],
    scale: VoiceProfile,
    models: ModelStore,
) -> tuple[SyllableResult, ...]:
    syllables = target.given([j.heard for j in judgements]).syllables
    # Where several tones pass, show the one that the speaker chose.
    shown = [
        j.heard if j.heard in s.accepted else s.expected
        for s, j in zip(syllables, judgements, strict=True)
    ]
    shapes, native_s = native_shapes(shown, models)
    tempo = _tempo(hearing, [j.heard for j in judgements], models)
    results: list[SyllableResult] = []
    for index, (syllable, judgement) in enumerate(zip(syllables, judgements, strict=True)):
        rime = hearing.rimes[index]
        length_s = rime.length_s if judgement.verdict == "correct" else native_s[index] * tempo
        if index and shown[index] == NEUTRAL and judgement.verdict != "correct":
            before = results[-1].target
            length_s = min(length_s, max(NEUTRAL_SHARE * (before.end_s - before.start_s), 0.07))
        levels = scale.level_of(rime.pitch_st)
        results.append(
            SyllableResult(
                pinyin=syllable.pinyin,
                expected=syllable.expected,
                heard=judgement.heard,
                verdict=judgement.verdict,
                start_s=float(hearing.spans[index, 0] * STEP_S),
                end_s=float(hearing.spans[index, 2] * STEP_S),
                confidence=judgement.confidence,
                advice=advice_for(judgement, shown[index], shown[index - 1] if index else EDGE),
                contour=Contour.of(rime.start_s, rime.length_s - HOP_S, levels),
                target=Contour.of(rime.start_s, length_s - HOP_S, shapes[index]),
            )
        )
    return tuple(results)
