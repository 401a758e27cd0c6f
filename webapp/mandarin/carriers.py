"""Carrier words for particles. A neutral tone takes its pitch from the syllable before it, so
nobody can say 的 or 吗 rightly alone.
"""

from functools import cache

from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target, parse_target


def with_carrier(target: Target) -> Target:
    """A lone neutral syllable in a word that carries it. Any other target comes back as it is.

    >>> with_carrier(parse_target("嗎")).hanzi
    '好嗎'
    """
    if [syllable.tone for syllable in target.syllables] != [NEUTRAL]:
        return target
    typed = target.syllables[0].hanzi
    word = Word(hanzi.simplified(typed), target.pinyin)
    carrier = carrier_word(word)
    if carrier == word:  # No word has this syllable neutral.
        return target
    is_traditional = typed != word.simplified
    characters = hanzi.traditional(carrier.simplified) if is_traditional else carrier.simplified
    return parse_target(carrier.reading, hanzi=characters)


def carrier_word(word: Word) -> Word:
    """The same for a word of the lexicon, whose characters may be empty."""
    if word.tones != (NEUTRAL,):
        return word
    for particle, carrier in _carriers().items():
        if particle.reading == word.reading and word.simplified in ("", particle.simplified):
            return carrier
    ending_so = (
        each
        for each in (*lexicon.everyday_words(), *lexicon.words_on("psc"))
        if each.reading.split()[1:] == [word.reading] and each.simplified.endswith(word.simplified)
    )
    return next(ending_so, word)


@cache
def _carriers() -> dict[Word, Word]:
    return {Word(*row[:2]): Word(*row[2:4]) for row in lexicon.table("carriers")}
