"""Choose among a word's readings by its neighbours."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from webapp.mandarin import cedict, lexicon
from webapp.mandarin.segmentation import NUMERALS, word_classes

# What may come between the halves of a verb such as 放假, besides numbers and measure words.
_BETWEEN_HALVES = frozenset("了过着个的完好大小长点些不一几天次会儿下我你他她")
_WIDEST_GAP = 4  # Words, as in 请了三天的假.


class _Rule(NamedTuple):
    reading: str
    before: list[str]
    after: list[str]


def likely_reading(words: Sequence[str], i: int) -> str | None:
    """The reading of `words[i]` in a phrase of simplified words, where its neighbours tell."""
    before = words[i - 1] if i else ""
    after = words[i + 1] if i + 1 < len(words) else ""
    if not (before or after):
        return None
    if after == "不" and "".join(words[i + 2 : i + 3]).startswith(words[i]):  # 漂不漂亮
        repeated = lexicon.look_up(words[i + 2])
        return " ".join(repeated[0].reading.split()[: len(words[i])]) if repeated else None
    for rule in _rules().get(words[i], []):
        if _fits(before, rule.before, at_end=True) and _fits(after, rule.after, at_end=False):
            return rule.reading
    return _as_half_of_verb(words, i)


def _fits(neighbour: str, patterns: list[str], *, at_end: bool) -> bool:
    """Whether the neighbour is any of these: "-" for none, a word class, or its nearer end."""
    if not patterns:
        return True
    if not neighbour:
        return "-" in patterns
    touches = neighbour.endswith if at_end else neighbour.startswith
    return (
        "*" in patterns
        or touches(tuple(patterns))
        or not word_classes(neighbour).isdisjoint(patterns)
    )


def _as_half_of_verb(words: Sequence[str], i: int) -> str | None:
    """A verb and its object keep their readings when they are parted: 睡个觉, 还了钱."""
    if len(words[i]) > 1 or len(lexicon.look_up(words[i])) < 2:
        return None
    for j in range(max(i - _WIDEST_GAP - 1, 0), min(i + _WIDEST_GAP + 2, len(words))):
        first, last = sorted((i, j))
        verb, noun = words[first], words[last]
        if i == j or len(verb + noun) > 2 or not all(map(_may_part, words[first + 1 : last])):
            continue
        # 给 and 着 are more than verbs, so 给我水 says nothing of 给水 jǐshuǐ.
        is_plain_verb = "V" in word_classes(verb) and word_classes(verb) <= {"V", "N", "M"}
        is_counted = last > first + 1 and words[last - 1] == "个"  # 理个发
        if i == last and verb + noun not in lexicon.listed():  # 打坏 is not the rare dǎpī.
            continue
        if (is_plain_verb or i == last) and (is_counted or _is_noun(noun)):
            for entry in cedict.entries(verb + noun):
                said = entry.reading.split()
                if entry.first_sense.startswith("to ") and len(said) == 2 and said[1][-1] != "5":
                    return said[i == last]
    return None


def _is_noun(word: str) -> bool:
    return word_classes(word) <= {"N", "M", "Adj"}


def _may_part(word: str) -> bool:
    return set(word) <= _BETWEEN_HALVES | NUMERALS or "M" in word_classes(word)


@cache
def _rules() -> dict[str, list[_Rule]]:
    groups: dict[str, list[str]] = {}
    rules: dict[str, list[_Rule]] = defaultdict(list)
    for name, *columns in lexicon.table("contexts"):
        if name.isascii():
            groups[name] = columns[0].split()
            continue
        before, after = (
            [each for pattern in column.split() for each in groups.get(pattern, [pattern])]
            for column in [*columns[1:], "", ""][:2]
        )
        for word, reading in zip(name.split(","), columns[0].split(","), strict=True):
            rules[word].append(_Rule(reading, before, after))
    return dict(rules)
