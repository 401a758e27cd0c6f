"""The default method: the tone network's probabilities, turned into verdicts."""

from statistics import fmean

import numpy as np
from scipy.ndimage import median_filter

from webapp.audio import Floats
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Syllable, Target
from webapp.scoring.contours import Rime
from webapp.scoring.features import tone_inputs
from webapp.scoring.grades import Grade
from webapp.scoring.hearing import Hearing
from webapp.scoring.judgement import Fault, Judgement
from webapp.scoring.networks import TrainedLayers, softmax, tone_network
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

# An utterance hardly ever opens with a neutral tone, which has nothing to lean on there.
OPENING_NEUTRAL_ODDS = 0.02
# Priors for a syllable that should be neutral, against those of the training examples.
FINAL_NEUTRAL_ODDS = 1.25
INNER_NEUTRAL_ODDS = 4.0
OTHER_TONE_ODDS = 0.3
# For a syllable that should be full, how much likelier a neutral must be to fail it.
FULL_ODDS = 3.0
UNCLEAR_ODDS = 1.5
SURE_VOICING_S = 0.12
LEAST_MOVEMENT_ST = {2: 1.5, 3: 1.0, 4: 1.8}
FLOOR_LEVEL = 1.2
LEAST_DIP_ST = 2.0
LEAST_DIP_FRAMES = 30


def judge(
    hearing: Hearing, target: Target, profile: VoiceProfile | None, models: ModelStore
) -> list[Judgement]:
    """Judge each syllable. The tones heard are settled before the target's are looked at."""
    known = profile if profile and profile.is_settled else None
    probabilities = grade_probabilities(hearing, known, models)
    if known and len(hearing.rimes) == 1 and _dips_to_the_floor(hearing.rimes[0], known):
        probabilities[0, [2, 3]] = np.sort(probabilities[0, [2, 3]])
    return verdicts(probabilities, hearing, target)


def _dips_to_the_floor(rime: Rime, profile: VoiceProfile) -> bool:
    """Whether this is the textbook's third tone, 214.

    Natives seldom rise so high from it, so the network may take it for a second tone. But a lone
    second tone does not sink to the bottom of the voice.
    """
    pitch_st = rime.pitch_st[~np.isnan(rime.pitch_st)]
    if len(pitch_st) < LEAST_DIP_FRAMES:
        return False
    pitch_st = median_filter(pitch_st, 5, mode="nearest")
    trough = pitch_st.argmin()
    return bool(
        trough >= 0.3 * len(pitch_st)
        and pitch_st[2] - pitch_st[trough] >= LEAST_DIP_ST
        and profile.level_of(pitch_st[trough]) <= FLOOR_LEVEL
    )


def grade_probabilities(
    hearing: Hearing, profile: VoiceProfile | None, models: ModelStore
) -> Floats:
    """A row for each syllable, indexed by `Grade`; column 0 is empty."""
    inputs = tone_inputs(hearing.sound, hearing.spans, profile.centre_st if profile else None)
    logits = tone_network(
        TrainedLayers(models["tones"]), inputs.steps, inputs.syllables, inputs.points
    )
    return np.hstack([np.zeros((len(logits), 1), np.float32), softmax(logits)])


def verdicts(probabilities: Floats, hearing: Hearing, target: Target) -> list[Judgement]:
    """Judgements from `grade_probabilities`."""
    tones = probabilities[:, : NEUTRAL + 1].copy()
    tones[0, NEUTRAL] *= OPENING_NEUTRAL_ODDS
    heard = tones.argmax(1).tolist()
    judgements = []
    for index, syllable in enumerate(target.given(heard).syllables):
        readings = [
            _full(tones[index], heard[index], tone, hearing.rimes, index)
            for tone in syllable.accepted - {NEUTRAL}
        ]
        if NEUTRAL in syllable.accepted:
            prior = FINAL_NEUTRAL_ODDS if index == len(heard) - 1 else INNER_NEUTRAL_ODDS
            readings.append(_neutral(probabilities[index], heard[index], syllable, prior))
        judgements.append(min(readings, key=_severity))
    return judgements


def _severity(judgement: Judgement) -> tuple[int, float]:
    """Of several readings, the kindest verdict stands."""
    rank = ("correct", "faulty", "wrong").index(judgement.verdict)
    return rank, judgement.confidence if rank else -judgement.confidence


def _full(tones: Floats, heard: int, wanted: int, rimes: list[Rime], index: int) -> Judgement:
    odds = tones.tolist()
    odds[NEUTRAL] /= FULL_ODDS
    share = odds[wanted] / sum(odds)
    if odds[wanted] < max(odds):
        if odds[wanted] * UNCLEAR_ODDS < max(odds):
            return Judgement(heard, "wrong", 1 - share)
        return Judgement(heard, "faulty", share, "unclear")
    if _is_narrow(wanted, rimes, index):
        return Judgement(heard, "faulty", 0.5, "narrow")
    return Judgement(heard, "correct", share)


def _is_narrow(tone: int, rimes: list[Rime], index: int) -> bool:
    """Whether a moving tone stays level, with no contrast from its neighbours either.

    Creak has no pitch to measure, so beside it the least movement of any tone will do.
    """
    rime = rimes[index]
    creaky = rime.voiced_share < 0.7
    if tone == 1 or (creaky and rime.voiced_share * rime.length_s < SURE_VOICING_S):
        return False
    pitch_st = np.concatenate([rime.pitch_st for rime in rimes[max(index - 1, 0) : index + 2]])
    known = np.sort(pitch_st[~np.isnan(pitch_st)])
    trim = len(known) // 20
    return bool(known[-1 - trim] - known[trim] < LEAST_MOVEMENT_ST[3 if creaky else tone])


def _neutral(row: Floats, heard: int, syllable: Syllable, prior: float) -> Judgement:
    """After Tang and Yin: weigh a good neutral against the syllable's own tone, and its faults.

    With no own tone, each of the four stands in for a quarter of one, so that a particle is held
    to the same standard as any other syllable.
    """
    odds = row.tolist()
    own = (syllable.citation,) if syllable.citation else FULL_TONES
    faults: dict[Fault, float] = {
        "too_long": odds[Grade.TOO_LONG],
        "too_high": odds[Grade.TOO_HIGH],
        "too_low": odds[Grade.TOO_LOW],
        "trace": fmean(odds[Grade.trace_of(tone)] for tone in own),
    }
    correct = prior * odds[NEUTRAL]
    faulty = sum(faults.values())
    wrong = OTHER_TONE_ODDS * sum(odds[tone] for tone in FULL_TONES)
    wrong += (1 - OTHER_TONE_ODDS) * fmean(odds[tone] for tone in own)
    total = correct + faulty + wrong
    if correct >= faulty + wrong:
        return Judgement(heard, "correct", correct / total)
    if faulty > wrong or heard == NEUTRAL:
        return Judgement(heard, "faulty", faulty / total, max(faults, key=faults.__getitem__))
    return Judgement(heard, "wrong", wrong / total)
