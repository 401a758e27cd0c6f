"""Steps towards a whole phrase: one word alone, then ever more of the phrase from its end.

Teachers build backwards because the melody of a phrase's end then stays the same at every step.
"""

import math
from dataclasses import replace

from webapp.drills.prompt import Prompt, fragment_prompt, typed_prompt
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target, parse_target

MOST_ENDINGS = 6  # More steps than this would bore the learner of a long phrase.


def steps(whole: Prompt, syllable: int) -> list[Prompt]:
    """The word that holds this syllable, then longer and longer endings, and last the phrase."""
    target, count = whole.target, len(whole.target.syllables)
    starts = _starts(target)
    first = max(start for start in starts if start <= syllable)
    word = slice(first, min((start for start in starts if start > syllable), default=count))
    parts, said = [word], word.stop - word.start if word.stop == count else 0
    for start in reversed(starts[1:]):
        if count - start - said >= math.ceil(count / MOST_ENDINGS):
            parts.append(slice(start, count))
            said = count - start
    partial = [_part(target, part) for part in parts if part != slice(0, count)]
    return [*map(typed_prompt, partial[:1]), *map(fragment_prompt, partial[1:]), whole]


def _starts(target: Target) -> list[int]:
    """Where a part may begin. A neutral tone leans on the word before, and a name has no tones."""
    openings = ((word.start, target.syllables[word.start]) for word in target.words)
    sayable = [at for at, first in openings if first.tone != NEUTRAL and not first.foreign]
    return [0, *sayable[1:]]


def _part(target: Target, part: slice) -> Target:
    """Those syllables as a target of their own, with the sandhi that they have alone."""
    *leading, last = target.syllables[part]
    syllables = (*leading, replace(last, pause=False))
    hanzi = "".join(
        s.hanzi + ("，" if s.pause else " " * (s.foreign and not s.joined)) for s in syllables
    )
    return parse_target(Target(syllables).pinyin, hanzi=hanzi if target.hanzi else "")
