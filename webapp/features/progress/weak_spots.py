"""A drill made of recent mistakes, and of other words with the same tones."""

from collections.abc import Sequence
from itertools import islice

from webapp.drills.same_word import by_word
from webapp.drills.sources import item_of
from webapp.drills.verdicts import overall
from webapp.features.progress.accuracy import Said, by_pair
from webapp.mandarin.drill import Item
from webapp.mandarin.sets import builtin_sets

MISSED_WORDS = 12
WEAK_PAIRS = 2
WORDS_FOR_PAIR = 4
MENDED_AFTER = 2  # Right this many times running.
FADING = 0.7  # Each older attempt at a word weighs this much of the next.
WEAK_BELOW = 0.7
LEAST_FOR_PAIR = 4


def missed_words(attempts: Sequence[Said]) -> list[Said]:
    """Words not yet mended, the most troublesome first. `attempts` are newest first."""
    words = by_word([said for said in attempts if overall(said.verdicts) != "unsure"])
    unmended = [word for word in words if any(map(_cost, word[:MENDED_AFTER]))]
    unmended.sort(key=lambda word: -sum(_cost(s) * FADING**age for age, s in enumerate(word)))
    return [min(word, key=lambda said: not said.hanzi) for word in unmended[:MISSED_WORDS]]


def weak_pairs(attempts: Sequence[Said]) -> list[tuple[int, int]]:
    """The tone pairs that go wrong most, of those tried often enough to tell."""
    rates = {p: s.rate for p, s in by_pair(attempts).items() if s.total >= LEAST_FOR_PAIR}
    weak = (pair for pair, rate in rates.items() if rate < WEAK_BELOW)
    return sorted(weak, key=rates.__getitem__)[:WEAK_PAIRS]


def exist(attempts: Sequence[Said]) -> bool:
    """Whether there is anything to drill."""
    return bool(missed_words(attempts) or weak_pairs(attempts))


def drill(attempts: Sequence[Said]) -> list[Item]:
    """The missed words, then for each weak pair the words that have had least practice."""
    items = [item_of(said) for said in missed_words(attempts)]
    taken = {item.pinyin for item in items}
    said = {attempt.pinyin for attempt in attempts}
    for first, second in weak_pairs(attempts):
        pool = builtin_sets()[f"pair-{first}-{second}"].items
        fresh_first = sorted(pool, key=lambda item: item.pinyin in said)
        items += islice((item for item in fresh_first if item.pinyin not in taken), WORDS_FOR_PAIR)
    return items


def _cost(said: Said) -> float:
    return 1 if "w" in said.verdicts else 0.5 if "f" in said.verdicts else 0
