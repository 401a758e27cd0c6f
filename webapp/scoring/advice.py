"""One correction in plain words for a syllable that was not right."""

from webapp.mandarin.pinyin import NEUTRAL
from webapp.messages import N_
from webapp.scoring.judgement import Judgement

# By (tone wanted, tone heard).
CONFUSIONS = {
    (1, 2): N_("Your voice rose. Start high and hold it level, like a sung note."),
    (1, 3): N_("Too low. Start near the top of your voice and hold it level."),
    (1, 4): N_("Your voice fell. Stay high and level right to the end."),
    (2, 1): N_("Too level. Start in the middle and rise clearly, as in a question."),
    (2, 3): N_("You dipped too low for too long. Start in the middle and rise straight away."),
    (2, 4): N_("Your voice fell. Start in the middle and rise, as in a question."),
    (3, 1): N_("Too high and level. Drop to the bottom of your voice."),
    (3, 2): N_("You rose too soon. Sink to the bottom of your voice and stay there longer."),
    (3, 4): N_("You started too high. Start low and sink lower."),
    (4, 1): N_("Too level. Start high and drop sharply, like a firm “No!”"),
    (4, 2): N_("Your voice rose. Start high and drop sharply, like a firm “No!”"),
    (4, 3): N_("You started too low. Start at the top of your voice, then drop."),
}
TOO_LIGHT = N_("Too short and light. Give this syllable its full length and its own tone.")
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


def advice_for(judgement: Judgement, wanted: int, preceding: int) -> str | None:
    """What to change; None if nothing. `preceding` is the tone before, 0 at the start."""
    if judgement.verdict == "correct":
        return None
    if wanted == NEUTRAL:
        if judgement.verdict == "wrong":
            return NEUTRAL_PLACES.get(preceding, NOT_NEUTRAL)
        return NEUTRAL_FAULTS.get(judgement.fault or "", NEARLY_NEUTRAL)
    if judgement.heard == NEUTRAL:
        return TOO_LIGHT
    if judgement.verdict == "wrong":
        return CONFUSIONS.get((wanted, judgement.heard), CLEARER[wanted])
    return CLEARER[wanted]
