"""Whether a recording plainly is not the target: another length, or only background talk.

Counting onsets is not enough: a creaky third tone can sound like two, and yǔyán like one. So a
small difference needs a second witness, in how badly the target then fits.
"""

from collections.abc import Sequence

import numpy as np

from webapp.audio import Floats
from webapp.scoring.alignment import Alignment, Posteriors, align
from webapp.scoring.measures import LEAST_SILENT_STEPS, Measures
from webapp.scoring.phones import SILENCE
from webapp.scoring.result import Problem

PLAIN_DIFFERENCE = 1.25
SMALL_DIFFERENCE = 0.6
# Fast speech loses onsets, so both differences grow with each syllable past the second.
SLACK_PER_SYLLABLE = 0.25
MISFIT = 1.1
MISSING_ONSET = 0.05
MISSING_RIME_STEPS = 4.0
LEAST_MARGIN_DB = 5.0
TWICE_GAIN = 2.5  # For each syllable: how much better two sayings must fit than one.
# How much better a false start must fit than none. On the dev split, natives who made none stay
# under 0. A doubled syllable, as in mā… māma, gains least: about 4.
FALSE_START_GAIN = 2.0
LONGEST_FALSE_START = 4  # Syllables.
FALSE_START_PAUSE_STEPS = 8
# How much better the whole target must fit than any beginning of it. On the dev split, 19 in 20
# whole sayings are over this, and 1 in 100 that lack their last syllable.
FINISHED_GAIN = 3.0


def is_finished(measures: Measures, spellings: Sequence[str]) -> bool:
    """Whether the speaker has plainly reached the last syllable, however well they said it."""
    whole = align(measures.heard, spellings)
    return whole is not None and whole.fit - whole.unfinished_fit > FINISHED_GAIN


def with_repeats(measures: Measures, once: Alignment, spellings: Sequence[str]) -> Alignment:
    """`once`, or a plainly better alignment that begins with a false start or a first saying."""
    heard, wanted = measures.heard, len(spellings)
    counts = list(range(1, min(wanted, LONGEST_FALSE_START + 1)))
    if measures.syllables - wanted - _slack(wanted) > wanted / 3:
        counts.append(wanted)

    def is_plain(count: int, longer: Alignment) -> bool:
        gain = longer.fit - once.fit
        pause_steps = longer.spans[count, 0] - longer.spans[count - 1, 2]
        if count == wanted:
            is_better = gain > TWICE_GAIN * wanted and not _has_phantom(heard, longer)
        else:
            is_better = gain > FALSE_START_GAIN and pause_steps >= FALSE_START_PAUSE_STEPS
        return bool(is_better) and _misfit(heard, longer, measures.foreground) < MISFIT

    tried = {count: align(heard, [*spellings[:count], *spellings]) for count in counts}
    plain = (longer for count, longer in tried.items() if longer and is_plain(count, longer))
    return max(plain, key=lambda longer: longer.fit, default=once)


def mismatch(measures: Measures, alignment: Alignment) -> Problem | None:
    """The refusal, if there is one."""
    heard, wanted = measures.heard, len(alignment.spans)
    slack = _slack(wanted)
    extra = measures.syllables - wanted - slack
    if extra > PLAIN_DIFFERENCE or (
        extra > SMALL_DIFFERENCE and _misfit(heard, alignment, measures.foreground) > MISFIT
    ):
        return "too_many"
    onsets = float(heard.onsets.sum())
    if _is_background(heard, alignment, measures.level_db, onsets - wanted - slack):
        return "noise"
    return "too_few" if lacks_syllables(heard, alignment, slack) else None


def lacks_syllables(heard: Posteriors, alignment: Alignment, slack: float = 0.0) -> bool:
    """Whether fewer syllables were said than aligned, when `slack` onsets may go unheard."""
    missing = len(alignment.spans) - float(heard.onsets.sum()) - slack
    return missing > PLAIN_DIFFERENCE or (
        missing > SMALL_DIFFERENCE and _has_phantom(heard, alignment)
    )


def _slack(syllables: int) -> float:
    return SLACK_PER_SYLLABLE * max(syllables - 2, 0)


def _is_background(heard: Posteriors, alignment: Alignment, level_db: Floats, extra: float) -> bool:
    """Whether the supposed syllables fail to stand out from the rest, as in a crowd's murmur.

    The more doubtful they are, the further they must stand out. The weights were set on babble
    made of training speech, against words in the same babble at 10 dB.
    """
    spoken = alignment.phones != SILENCE
    if np.count_nonzero(~spoken) < LEAST_SILENT_STEPS:
        return False
    margin_db = np.percentile(level_db[spoken], 80) - np.median(level_db[~spoken])
    not_speech = 1 - np.average(heard.speech, weights=10 ** (level_db / 10))
    misfit = _misfit(heard, alignment, np.ones_like(level_db))
    doubt_db = 20 * not_speech + 2 * np.clip(extra, 0, 3) + 2 * misfit - 1.5
    return bool(margin_db < max(LEAST_MARGIN_DB, doubt_db))


def _misfit(heard: Posteriors, alignment: Alignment, clear: Floats) -> float:
    """The mean log odds of the likeliest phone against the aligned one, over the speech."""
    aligned = heard.phones[np.arange(len(clear)), alignment.phones]
    odds = np.log((heard.phones.max(1) + 0.01) / (aligned + 0.01))
    return float(np.average(odds, weights=heard.speech * clear + 1e-6))


def _has_phantom(heard: Posteriors, alignment: Alignment) -> bool:
    """Whether some syllable had to be placed where there is no onset, or next to no speech."""
    speech = heard.speech
    onsets = [heard.onsets[max(start - 2, 0) : start + 3].sum() for start in alignment.spans[1:, 0]]
    rimes = [speech[start:end].sum() for _, start, end in alignment.spans]
    weakest = min(onsets, default=1)
    return bool(weakest < MISSING_ONSET or (weakest < 0.5 and min(rimes) < MISSING_RIME_STEPS))
