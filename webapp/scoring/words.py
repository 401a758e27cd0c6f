"""Whether the syllables found are the target's, allowing for an accent."""

import numpy as np

from webapp.audio import Floats
from webapp.audio.pitch import to_hz
from webapp.mandarin.pinyin import HUMS, without_erhua
from webapp.mandarin.target import Syllable, Target
from webapp.scoring.mismatch import lacks_syllables
from webapp.scoring.phones import PHONES, phones_of
from webapp.scoring.result import Problem
from webapp.scoring.segmentation import Segmented

# Limits on `_strangeness`: for the mean of a recording's syllables, and for any one of them.
# On the dev split, natives exceed each in about one case in 200.
OTHER_WORD = 1.5
OTHER_SYLLABLE = 2.4
# In a high voice the harmonics are too far apart to show the vowels: by hertz, a wider limit.
HIGH_VOICE_ALLOWANCE = ((300, 380), (0, 0.8))
LEAST_SPEECH_STEPS = 2.5  # 50 ms. The briefest 的 is longer.

# Sounds that accents and learners merge, and how much one heard for another counts.
ACCENTS = (
    "zh z j", "ch c q", "sh s x", "b p", "d t", "g k", "zh ch", "z c", "j q", "n l", "l r", "f h",
    "-n -ng", "v u", "v i", "i ï", "y i", "y v", "w u", "i -i", "u -u", "e ê", "e o", "e ï", "e -r",
)  # fmt: skip
ACCENT_CREDIT = 0.5


def _credit() -> Floats:
    credit = np.zeros((len(PHONES), len(PHONES)), np.float32)
    for group in ACCENTS:
        sounds = [PHONES.index(sound) for sound in group.split()]
        credit[np.ix_(sounds, sounds)] = ACCENT_CREDIT
    np.fill_diagonal(credit, 1)
    return credit


_CREDIT = _credit()


def syllables_said(
    segmented: Segmented, target: Target, *, any_word: bool = False
) -> list[bool] | Problem:
    """Whether each syllable was said, or the refusal if the recording is something else.

    With `any_word`, whatever fills a syllable's place will do, so they must be plain to count.
    """
    heard = segmented.measures.heard
    speech = heard.speech
    filled = [
        float(speech[start:end].sum()) >= LEAST_SPEECH_STEPS for start, _, end in segmented.spans
    ]
    if any_word:
        is_whole = all(filled) and not lacks_syllables(heard, segmented.alignment)
        return filled if is_whole else "too_few"
    credit = heard.phones @ _CREDIT
    strangeness = [
        _strangeness(syllable, credit[max(start - 1, 0) : end + 1].max(0))
        for syllable, (start, _, end) in zip(target.syllables, segmented.spans, strict=True)
    ]
    allowance = np.interp(to_hz(segmented.sound.track.median_st()), *HIGH_VOICE_ALLOWANCE)
    if np.mean(strangeness) > OTHER_WORD + allowance:
        return "other_word"
    return [a and b < OTHER_SYLLABLE for a, b in zip(filled, strangeness, strict=True)]


def _strangeness(syllable: Syllable, peaks: Floats) -> float:
    """How faintly the syllable's phones were heard, as a mean log: from 0, all plain, to 4.6.

    `peaks` has each phone's highest credit within the syllable.
    """
    if syllable.foreign or syllable.spelling in HUMS:
        return 0.0
    spellings = {syllable.spelling, without_erhua(syllable.spelling), syllable.other_spelling}
    if syllable.spelling == "er":
        spellings.add("ar")  # As most natives say 二.
    return min(float(-np.log(peaks[list(phones_of(s))] + 0.01).mean()) for s in spellings if s)
