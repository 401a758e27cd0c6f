"""One correction in plain words for a syllable that was not right."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from webapp.mandarin.pinyin import NEUTRAL
from webapp.messages import N_, Sentence
from webapp.scoring.judgement import Judgement
from webapp.scoring.result import Contour

VISIBLE_LEVELS = 0.5  # The least difference in height that a learner can see on the chart.
VISIBLY_LONGER = 1.15


@dataclass(frozen=True)
class Drawn:
    """What the chart shows of a syllable: its change of level, and itself against the target."""

    change: float
    start_above: float
    length_ratio: float

    @classmethod
    def of(cls, said: Contour, model: Contour) -> Drawn:
        """Measure the two lines. With no line of the voice, nothing about height is shown."""
        ratio = (said.end_s - said.start_s) / (model.end_s - model.start_s)
        levels, wanted = ([x for x in each.levels if x is not None] for each in (said, model))
        if len(levels) < 3:
            return cls(np.nan, np.nan, ratio)
        first, _, last = (float(third.mean()) for third in np.array_split(np.array(levels), 3))
        return cls(last - first, first - float(np.mean(wanted[: len(wanted) // 3])), ratio)


Shown = Callable[[Drawn], bool]
SHOWS: dict[str, Shown] = {
    "rise": lambda drawn: drawn.change > VISIBLE_LEVELS,
    "fall": lambda drawn: drawn.change < -VISIBLE_LEVELS,
    "level": lambda drawn: abs(drawn.change) <= VISIBLE_LEVELS,
    "too_high": lambda drawn: drawn.start_above > VISIBLE_LEVELS,
    "too_low": lambda drawn: drawn.start_above < -VISIBLE_LEVELS,
    "too_long": lambda drawn: drawn.length_ratio > VISIBLY_LONGER,
    "too_short": lambda drawn: drawn.length_ratio < 1 / VISIBLY_LONGER,
    "trace": lambda drawn: True,
}

# By (tone wanted, tone heard): what the chart must show for the sentence to be true.
CONFUSIONS = {
    (1, 2): ("rise", N_("Your voice rose. Start high and hold it level, like a sung note.")),
    (1, 3): ("too_low", N_("Too low. Start near the top of your voice and hold it level.")),
    (1, 4): ("fall", N_("Your voice fell. Stay high and level right to the end.")),
    (2, 1): ("level", N_("Too level. Start in the middle and rise clearly, as in a question.")),
    (2, 3): (
        "too_low",
        N_("You dipped too low for too long. Start in the middle and rise straight away."),
    ),
    (2, 4): ("fall", N_("Your voice fell. Start in the middle and rise, as in a question.")),
    (3, 1): ("level", N_("Too high and level. Drop to the bottom of your voice.")),
    (3, 2): (
        "rise",
        N_("You rose too soon. Sink to the bottom of your voice and stay there longer."),
    ),
    (3, 4): ("too_high", N_("You started too high. Start low and sink lower.")),
    (4, 1): ("level", N_("Too level. Start high and drop sharply, like a firm “No!”")),
    (4, 2): ("rise", N_("Your voice rose. Start high and drop sharply, like a firm “No!”")),
    (4, 3): ("too_low", N_("You started too low. Start at the top of your voice, then drop.")),
}
# By the tone wanted, for when the chart does not show the usual mistake.
HOW = {
    1: N_("Start high and hold it level, like a sung note."),
    2: N_("Start in the middle and rise clearly, as in a question."),
    3: N_("Sink to the bottom of your voice and stay there."),
    4: N_("Start high and drop sharply, like a firm “No!”"),
}
UNSURE = N_("Not sure about %(syllable)s: say it once more.")
TOO_LIGHT = N_("Too short and light. Give this syllable its full length and its own tone.")
NEEDS_ITS_TONE = N_("Too light. Give this syllable its own tone.")
# By the tone wanted.
CLEARER = {
    1: N_("Nearly: keep it higher and more level."),
    2: N_("Nearly: rise further, to the top of your voice."),
    3: N_("Nearly: sink lower, to the bottom of your voice."),
    4: N_("Nearly: start higher and fall further."),
}
# By the preceding tone.
NEUTRAL_PLACES = {
    1: N_(
        "That was a full tone. Make it short and light, and let it drop well below the first tone."
    ),
    2: N_("That was a full tone. Make it short and light, dropping to the middle of your voice."),
    3: N_(
        "That was a full tone. Make it short and light, a little higher than the syllable before."
    ),
    4: N_("That was a full tone. Make it short and light, down where the fall ended."),
}
NOT_NEUTRAL = N_("That was a full tone. Make it short and light.")
NEUTRAL_FAULTS = {
    "too_long": N_("Too long: make it about half the syllable before."),
    "too_high": N_("It starts too high. Keep it short and let it sit lower."),
    "too_low": N_(
        "It starts too low. Keep it short and place it in the middle of your voice or above."
    ),
    "trace": N_("Its own tone still shows. Let the shape go, and just touch the syllable lightly."),
}
NEARLY_NEUTRAL = N_("Nearly: make it shorter and lighter.")


def advice_for(
    judgement: Judgement, syllable: str, tones: tuple[int, int], said: Contour, model: Contour
) -> Sentence | None:
    """What to change in the syllable; None if nothing. It claims only what the chart shows.

    `tones` are the one before (0 at the start) and the one wanted.
    """
    if judgement.verdict == "correct":
        return None
    if judgement.verdict == "unsure":
        return Sentence(UNSURE, {"syllable": syllable})
    return Sentence(_correction(judgement, *tones, Drawn.of(said, model)), about=syllable)


def _correction(judgement: Judgement, preceding: int, wanted: int, drawn: Drawn) -> str:
    if wanted == NEUTRAL:
        if judgement.verdict == "wrong":
            return NEUTRAL_PLACES.get(preceding, NOT_NEUTRAL)
        fault = judgement.fault or ""
        is_shown = fault in NEUTRAL_FAULTS and SHOWS[fault](drawn)
        return NEUTRAL_FAULTS[fault] if is_shown else NEARLY_NEUTRAL
    if judgement.verdict == "faulty":
        return CLEARER[wanted]
    if judgement.heard == NEUTRAL:
        return TOO_LIGHT if SHOWS["too_short"](drawn) else NEEDS_ITS_TONE
    mistake, sentence = CONFUSIONS.get((wanted, judgement.heard), ("", ""))
    return sentence if mistake and SHOWS[mistake](drawn) else HOW[wanted]
