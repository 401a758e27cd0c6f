"""The word section of the Putonghua Proficiency Test (PSC): a mock form, and its marking.

The test's outline asks for 100 syllables, with at least three words of two third tones, four of a
third tone and another, three with a neutral tone and four with different erhua finals, and for
words of one such kind not to follow each other.
"""

import random
import re
from collections.abc import Iterator
from itertools import islice

from webapp.mandarin import lexicon
from webapp.mandarin.drill import Item
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import NEUTRAL

SYLLABLES = 100
TIME_LIMIT_S = 150
FULL_POINTS = 20

_TESTED_KINDS = {"third-third": 3, "third-other": 4, "neutral": 3, "erhua": 4}
_PLAIN_KINDS = {"two": 31, "three": 2}


def mock_form(seed: int) -> tuple[Item, ...]:
    """48 words in reading order: 45 of two syllables, two of three, and last one of four."""
    rng = random.Random(seed)
    pool = list(dict.fromkeys([*lexicon.everyday_words(), *lexicon.words_on("psc")]))
    rng.shuffle(pool)

    def draw(counts: dict[str, int]) -> list[Word]:
        words = [word for kind, n in counts.items() for word in islice(_of_kind(pool, kind), n)]
        return rng.sample(words, len(words))

    form, tested = draw(_PLAIN_KINDS), draw(_TESTED_KINDS)
    gaps = sorted(rng.sample(range(len(form) + 1), len(tested)), reverse=True)
    for gap, word in zip(gaps, tested, strict=True):
        form.insert(gap, word)
    return tuple(map(Item.of, form + draw({"four": 1})))


def points(*, wrong: int, faulty: int, overtime_s: float = 0) -> float:
    """The section's mark: 20, less 0.2 a wrong syllable, 0.1 a faulty one, and any overtime."""
    tenths = 10 * (FULL_POINTS - overtime_cost(overtime_s)) - 2 * wrong - faulty
    return max(tenths, 0) / 10


def overtime_cost(overtime_s: float) -> float:
    """The points lost by reading on after the time limit: 0.5 up to a minute, and 1 beyond."""
    return 0 if overtime_s <= 0 else 0.5 if overtime_s <= 60 else 1


def _of_kind(pool: list[Word], kind: str) -> Iterator[Word]:
    """Words of this kind that a candidate who sees only characters can read in only one way."""
    erhua_finals = set()
    for word in pool:
        if _kind(word) != kind or len(lexicon.look_up(word.simplified)) > 1:
            continue
        final = _erhua_final(word)
        is_fixed = all(len(s.accepted) == 1 for s in Item.of(word).target().syllables)
        if is_fixed and not (final and final in erhua_finals):
            erhua_finals.add(final)
            yield word


def _kind(word: Word) -> str | None:
    tones = word.tones
    if len(tones) != 2:
        is_plain = NEUTRAL not in tones and 3 not in tones[:-1] and not _erhua_final(word)
        return {3: "three", 4: "four"}.get(len(tones)) if is_plain else None
    if _erhua_final(word):
        return None if NEUTRAL in tones or tones == (3, 3) else "erhua"
    if NEUTRAL in tones:
        return "neutral" if lexicon.psc_readings(word.simplified) else None
    if tones[0] == 3:
        return "third-third" if tones[1] == 3 else "third-other"
    return "two"


def _erhua_final(word: Word) -> str:
    """The final that takes the r, as "ian" in "dianr3"; nothing for a word without erhua."""
    found = re.search(r"([aeiouv]+(?:ng?)?)r\d", re.sub(r"\ber\d", "", word.reading))
    return found[1] if found else ""
