"""The default method: is each syllable an acceptable way to say its target?"""

from statistics import fmean

import numpy as np
from scipy.ndimage import median_filter

from webapp.audio import Floats
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL
from webapp.mandarin.target import Syllable, Target
from webapp.scoring.contours import Rime
from webapp.scoring.features import PLACE_COLUMNS, tone_inputs
from webapp.scoring.grades import Grade
from webapp.scoring.judgement import Fault, Judgement
from webapp.scoring.networks import TrainedLayers, softmax, tone_network
from webapp.scoring.result import KINDEST_FIRST
from webapp.scoring.segmentation import Segmented
from webapp.scoring.store import ModelStore
from webapp.scoring.voice import VoiceProfile

# The encoder's share in the average of the two networks' logits. With more, it passes more right
# words said with a wrong tone, since it knows the words, and fails no fewer natives.
ENCODER_SAY = 0.45
# A full tone passes with the first probability, and fails under the second. Between, it is unsure.
PASS = 0.2
FAIL = 0.04
NEUTRAL_PASS = 0.24
NEUTRAL_FAIL = 0.08
# In a phrase, neighbours blur each tone, and every syllable is another chance to fail a native.
# So the probabilities above are scaled, by the number of syllables.
LENIENCE = {2: 1.0, 4: 0.7}
# An utterance hardly ever opens with a neutral tone, which has nothing to lean on there.
OPENING_NEUTRAL_ODDS = 0.02
# Natives say many full tones lightly, so a neutral must be this much likelier to count against one.
FULL_ODDS = 3.0
# By the tone before: the full tones that a slow neutral resembles. Unless one is the syllable's
# own tone, hearing it says little more than that the syllable was long.
LOOK_ALIKES = {1: (3, 4), 2: (4,), 3: (1, 4), 4: (3,), NEUTRAL: (3,)}
LOOK_ALIKE_ODDS = 0.05
OTHER_TONE_ODDS = 0.3
# Faults are rarer among the training examples than among learners. Length counts least, because
# teachers hold their neutral tones long.
LENGTH_FAULT_ODDS = 1.5
PITCH_FAULT_ODDS = 8.0
FAULT_MARGIN = 3.0  # A fault is named only when it is this much likelier than a good neutral.
CREAKY_SHARE = 0.5  # A rime with less pitch than this is mostly creak.
SURE_VOICING_S = 0.12
LEAST_MOVEMENT_ST = {2: 1.5, 3: 1.0, 4: 1.8}
FLOOR_LEVEL = 1.2
LEAST_DIP_ST = 2.0
LEAST_DIP_FRAMES = 30


def judge(
    segmented: Segmented, target: Target, profile: VoiceProfile | None, models: ModelStore
) -> list[Judgement]:
    """Judge each syllable. The tones heard are settled before the target's are looked at."""
    return verdicts(grade_probabilities(segmented, profile, models), segmented, target)


def forced_choice(
    segmented: Segmented, target: Target, profile: VoiceProfile | None, models: ModelStore
) -> list[Judgement]:
    """As a listener who must name one of the four tones: never unsure, and never lenient.

    Leaving doubtful syllables out of a child's accuracy would flatter one who speaks flat.
    """
    probabilities = grade_probabilities(segmented, profile, models)
    judgements = []
    for index, syllable in enumerate(target.syllables):
        choices = sorted({*FULL_TONES, *syllable.accepted})
        shares = probabilities[index, choices] / probabilities[index, choices].sum()
        heard, share = choices[shares.argmax()], float(shares.max())
        if heard not in syllable.accepted:
            judgements.append(Judgement(heard, "wrong", share))
        elif _is_narrow(heard, segmented.rimes, index):
            judgements.append(Judgement(heard, "faulty", 0.5, "narrow"))
        else:
            judgements.append(Judgement(heard, "correct", share))
    return judgements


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
    segmented: Segmented, profile: VoiceProfile | None, models: ModelStore
) -> Floats:
    """A row for each syllable, indexed by `Grade`; column 0 is empty.

    It averages two networks that make different mistakes. One sees only pitch, loudness and
    length. The other reads the encoder, which hears voice quality but also knows the words.
    """
    known = profile if profile and profile.is_settled else None
    if known in segmented.graded:
        return segmented.graded[known]
    inputs = tone_inputs(segmented.sound, segmented.spans, known.centre_st if known else None)
    features = segmented.measures.encoded.features_in(inputs.window)
    encoded = np.hstack([features, inputs.steps[:, -PLACE_COLUMNS:]])
    by_pitch, by_encoder = (
        tone_network(TrainedLayers(models[name]), steps, inputs.syllables, inputs.points)
        for name, steps in (("tones", inputs.steps), ("encoder_tones", encoded))
    )
    shares = softmax((1 - ENCODER_SAY) * by_pitch + ENCODER_SAY * by_encoder)
    probabilities = np.pad(shares + np.float32(1e-9), ((0, 0), (1, 0)))
    if known and len(segmented.rimes) == 1 and _dips_to_the_floor(segmented.rimes[0], known):
        probabilities[0, [2, 3]] = np.sort(probabilities[0, [2, 3]])
    segmented.graded[known] = probabilities
    return probabilities


def verdicts(probabilities: Floats, segmented: Segmented, target: Target) -> list[Judgement]:
    """Judgements from `grade_probabilities`. Of several readings, the kindest verdict stands."""
    tones = probabilities[:, : NEUTRAL + 1].copy()
    tones[0, NEUTRAL] *= OPENING_NEUTRAL_ODDS
    heard = tones.argmax(1).tolist()
    scale = float(np.interp(len(heard), list(LENIENCE), list(LENIENCE.values())))
    judgements = []
    for index, syllable in enumerate(target.given(heard).syllables):
        readings = []
        if wanted := sorted(syllable.accepted - {NEUTRAL}):
            readings.append(
                _full(tones[index], heard[index], wanted, segmented.rimes, index, scale)
            )
        if NEUTRAL in syllable.accepted:
            before = heard[index - 1] if index else None
            readings.append(_neutral(probabilities[index], heard[index], syllable, before, scale))
        judgements.append(min(readings, key=lambda j: KINDEST_FIRST.index(j.verdict)))
    return judgements


def _full(
    tones: Floats, heard: int, wanted: list[int], rimes: list[Rime], index: int, scale: float
) -> Judgement:
    odds = tones.tolist()
    odds[NEUTRAL] /= FULL_ODDS
    share = sum(odds[tone] for tone in wanted) / sum(odds)
    if share < scale * FAIL:
        # Among other syllables, a fourth tone that sinks into creak is much like a third.
        is_hidden = len(rimes) > 1 and rimes[index].voiced_share < CREAKY_SHARE
        if is_hidden and 4 in wanted and heard in (3, NEUTRAL):
            return Judgement(heard, "unsure", share)
        return Judgement(heard, "wrong", 1 - share)
    if _is_narrow(max(wanted, key=odds.__getitem__), rimes, index):
        return Judgement(heard, "faulty", 0.5, "narrow")
    return Judgement(heard, "correct" if share >= scale * PASS else "unsure", share)


def _is_narrow(tone: int, rimes: list[Rime], index: int) -> bool:
    """Whether a moving tone stays level, with no contrast from its neighbours either.

    Creak has no pitch to measure, so beside it the least movement of any tone will do.
    """
    rime = rimes[index]
    creaky = rime.voiced_share < 0.7
    if tone not in LEAST_MOVEMENT_ST or (
        creaky and rime.voiced_share * rime.length_s < SURE_VOICING_S
    ):
        return False
    pitch_st = np.concatenate([rime.pitch_st for rime in rimes[max(index - 1, 0) : index + 2]])
    known = np.sort(pitch_st[~np.isnan(pitch_st)])
    trim = len(known) // 20
    return bool(known[-1 - trim] - known[trim] < LEAST_MOVEMENT_ST[3 if creaky else tone])


def _neutral(
    row: Floats, heard: int, syllable: Syllable, before: int | None, scale: float
) -> Judgement:
    """After Tang and Yin: weigh a good neutral against the syllable's own tone, and its faults.

    With no own tone, each of the four stands in for a quarter of one, so that a particle is held
    to the same standard as any other syllable.
    """
    odds = row.tolist()
    own = (syllable.citation,) if syllable.citation else FULL_TONES
    others = [tone for tone in FULL_TONES if tone != syllable.citation]
    alike = sum(odds[tone] for tone in others if tone in LOOK_ALIKES.get(before or 0, ()))
    # If its own tone is unknown, a look-alike may be just that, and is no mere fault of length.
    is_known = bool(syllable.citation or syllable.hanzi)
    faults: dict[Fault, float] = {
        "too_long": LENGTH_FAULT_ODDS * odds[Grade.TOO_LONG] + LOOK_ALIKE_ODDS * alike * is_known,
        "too_high": PITCH_FAULT_ODDS * odds[Grade.TOO_HIGH],
        "too_low": PITCH_FAULT_ODDS * odds[Grade.TOO_LOW],
        "trace": PITCH_FAULT_ODDS * fmean(odds[Grade.trace_of(tone)] for tone in own),
    }
    faulty = sum(faults.values())
    wrong = fmean(odds[tone] for tone in own)
    wrong += OTHER_TONE_ODDS * (sum(odds[tone] for tone in others) - alike)
    total = odds[NEUTRAL] + faulty + wrong
    share = odds[NEUTRAL] / total
    if share >= scale * NEUTRAL_PASS:
        return Judgement(heard, "correct", share)
    if wrong / total > 1 - scale * NEUTRAL_FAIL:
        return Judgement(heard, "wrong", wrong / total)
    if faulty > FAULT_MARGIN * odds[NEUTRAL]:
        return Judgement(heard, "faulty", faulty / total, max(faults, key=faults.__getitem__))
    return Judgement(heard, "unsure", share)
