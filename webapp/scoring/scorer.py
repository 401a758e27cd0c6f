"""The one scoring function, behind the socket, uploads and the command line."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from webapp.audio import Floats
from webapp.audio.frames import HOP_S
from webapp.audio.pitch import OctaveCorrection
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target
from webapp.messages import Sentence
from webapp.scoring import grading
from webapp.scoring.advice import advice_for
from webapp.scoring.features import STEP_S
from webapp.scoring.hints import clearest_slip
from webapp.scoring.judgement import Judgement, Method
from webapp.scoring.melody import EDGE, fitted_range, fitted_voice, target_shapes
from webapp.scoring.papers import tang_yin, xu
from webapp.scoring.result import KINDEST_FIRST, Contour, Problem, Result, SyllableResult
from webapp.scoring.segmentation import REASONS, Segmented, segment
from webapp.scoring.store import ModelStore, installed_models
from webapp.scoring.voice import VoiceProfile
from webapp.scoring.words import syllables_said

DEFAULT_METHOD = "tonetrace"
FORCED_CHOICE = "forced-choice"
METHODS: dict[str, Method] = {
    DEFAULT_METHOD: grading.judge,
    FORCED_CHOICE: grading.forced_choice,
    "xu": xu.judge,
    "tang-yin-gmm": tang_yin.GMM,
    "tang-yin-mlp": tang_yin.MLP,
}
DRIFT_ST = 1.0
TEMPOS = (0.85, 1.4)
NEUTRAL_SHARE = 0.55


def score(
    samples: Floats,
    target: Target,
    *,
    profile: VoiceProfile | None = None,
    live: bool = False,
    any_word: bool = False,
    octaves: Sequence[OctaveCorrection] = (),
    method: str = DEFAULT_METHOD,
    models: ModelStore | None = None,
) -> Result:
    """Judge the tones in a recording of up to 30 s, given as 16 kHz samples from -1 to 1.

    `live` says that they come from a microphone, and so may be cut off. `any_word` is for small
    children: nothing is refused, or hinted at, for its consonants and vowels. `octaves` are a
    person's corrections to the pitch, and `method` is one of `METHODS`.

        result = score(decode(Path("clip.m4a")), parse_target("东西"))
        [syllable.verdict for syllable in result.syllables]  # Empty if it is unscorable.
    """
    models = models or installed_models()
    segmented = segment(samples, target.spellings, models, live=live, octaves=octaves)
    judgements = judge(segmented, target, METHODS[method], profile, any_word=any_word)
    if isinstance(judgements, str):
        reason = Sentence(REASONS[judgements], {"target": target.grouped})
        return Result("unscorable", judgements, reason)
    assert isinstance(segmented, Segmented)
    heard = tuple(judgement.heard for judgement in judgements)
    voice = fitted_voice(segmented.rimes, heard, models)
    # Fitted to the melody that is drawn, so that a perfect copy of the model lies on its line.
    shapes_of = cache(partial(target_shapes, target, models=models))
    drawn = fitted_range(segmented.rimes, heard, shapes_of(heard)[0])
    scale = _scale(drawn, profile)
    syllables = _syllables(segmented, target, judgements, scale, shapes_of)
    worst = max(syllables, key=lambda s: (KINDEST_FIRST.index(s.verdict), s.confidence))
    slip = None if any_word else clearest_slip(segmented.measures, segmented.spans, target)
    return Result(
        "scored",
        syllables=syllables,
        advice=worst.advice,
        hint=slip.hint(target) if slip else None,
        scale=scale,
        voice=voice,
    )


def judge(
    segmented: Segmented | Problem,
    target: Target,
    method: Method,
    profile: VoiceProfile | None,
    *,
    any_word: bool = False,
) -> list[Judgement] | Problem:
    """The method's judgements of the syllables that were said, or why there are none."""
    if isinstance(segmented, str):
        return segmented
    said = syllables_said(segmented, target, any_word=any_word)
    if isinstance(said, str):
        return said
    judgements = method(segmented, target, profile, segmented.measures.models)
    for index, syllable in enumerate(target.syllables):
        if syllable.foreign:  # A Latin name has no tone to get wrong.
            judgements[index] = Judgement(judgements[index].heard, "correct", 1.0)
        elif not said[index]:
            judgements[index] = Judgement(judgements[index].heard, "unsure", 0.0)
    return judgements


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


def _tempo(segmented: Segmented, native_s: Floats) -> float:
    """The speaker's length for a rime over a native's, within what is worth copying."""
    said_s = np.array([rime.length_s for rime in segmented.rimes])
    return float(np.clip(np.median(said_s / native_s), *TEMPOS))


def _syllables(
    segmented: Segmented,
    target: Target,
    judgements: list[Judgement],
    scale: VoiceProfile,
    shapes_of: Callable[[tuple[int, ...]], tuple[Floats, Floats]],
) -> tuple[SyllableResult, ...]:
    syllables = target.given([j.heard for j in judgements]).syllables
    # Where several tones pass, show the one that the speaker chose.
    shown = [
        j.heard if j.heard in s.accepted else s.expected
        for s, j in zip(syllables, judgements, strict=True)
    ]
    shapes, native_s = shapes_of(tuple(shown))
    tempo = _tempo(segmented, native_s)
    results: list[SyllableResult] = []
    for index, (syllable, judgement) in enumerate(zip(syllables, judgements, strict=True)):
        rime = segmented.rimes[index]
        faulted = judgement.verdict in ("faulty", "wrong")
        length_s = native_s[index] * tempo if faulted else rime.length_s
        if index and shown[index] == NEUTRAL and faulted:
            before = results[-1].target
            length_s = min(length_s, max(NEUTRAL_SHARE * (before.end_s - before.start_s), 0.07))
        said = Contour.of(rime.start_s, rime.length_s - HOP_S, scale.level_of(rime.pitch_st))
        model = Contour.of(rime.start_s, length_s - HOP_S, shapes[index])
        tones = shown[index - 1] if index else EDGE, shown[index]
        results.append(
            SyllableResult(
                pinyin=syllable.pinyin,
                expected=syllable.expected,
                heard=judgement.heard,
                verdict=judgement.verdict,
                start_s=float(segmented.spans[index, 0] * STEP_S),
                end_s=float(segmented.spans[index, 2] * STEP_S),
                confidence=judgement.confidence,
                advice=advice_for(judgement, syllable.marked, tones, said, model),
                contour=said,
                target=model,
            )
        )
    return tuple(results)
