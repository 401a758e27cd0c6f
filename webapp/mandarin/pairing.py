"""Pair written syllables with their characters and words, and find the tones that pass."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, groupby

from webapp.mandarin import neutral, segmentation, typed_text
from webapp.mandarin.hanzi import ERHUA, character_readings
from webapp.mandarin.lightness import lightness
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL, Written, read_pinyin
from webapp.mandarin.sandhi import apply_sandhi
from webapp.mandarin.segmentation import FOREIGN, NUMERALS
from webapp.mandarin.syllable import Join, Syllable
from webapp.messages import N_, InputError

_ANY_TONE = frozenset({*FULL_TONES, NEUTRAL})
_DIGITS = frozenset("〇零一二三四五六七八九")


def without_characters(
    written: list[Written], citations: list[int | None], pinyin: str
) -> tuple[Syllable, ...]:
    """The syllables of pinyin alone, in words as far as the typed `pinyin` shows them."""
    syllables = [
        Syllable(spelling, tone, tone, frozenset({tone}), own if tone == NEUTRAL else None)
        for (spelling, tone, _), own in zip(written, citations, strict=True)
    ]
    joins = [Join.PAUSE if syllable.pause else Join.UNKNOWN for syllable in written]
    # Sandhi needs to tell "no own tone" (5) from "not known" (None). Nothing after it does.
    return tuple(
        replace(s, citation=None if s.citation == NEUTRAL else s.citation, joined=joined)
        for s, joined in zip(apply_sandhi(syllables, joins), _joined(written, pinyin), strict=True)
    )


def with_characters(
    written: list[Written], citations: list[int | None], hanzi: str
) -> tuple[Syllable, ...]:
    """The syllables of pinyin whose characters are known, each with them as they were typed."""
    phrases = _division(hanzi, written)
    tokens = [token for phrase in phrases for token in phrase]
    simple = "".join(token.simple for token in tokens)
    typed = [each for token in tokens for each in token.typed]
    spans = _spans(simple, written)
    if len(spans) != len(written):
        raise InputError(
            N_("“%(hanzi)s” has %(found)s syllables, but the pinyin has %(count)s."),
            hanzi="".join(typed),
            found=len(spans),
            count=len(written),
        )
    light = [each for phrase in phrases for each in lightness([t.simple for t in phrase])]
    word_ends = list(accumulate(len(token.simple) for token in tokens))
    phrase_ends = set(accumulate(sum(len(t.simple) for t in phrase) for phrase in phrases))

    syllables: list[Syllable] = []
    joins: list[Join] = []
    for _, group in groupby(spans, lambda span: sum(end <= span.start for end in word_ends)):
        word, lights = zip(*((simple[span], light[span.start]) for span in group), strict=True)
        here = slice(len(syllables), len(syllables) + len(word))
        if word[0] == FOREIGN:
            syllables += [Syllable(s, t, t, _ANY_TONE, foreign=True) for s, t, _ in written[here]]
        else:
            syllables += neutral.word_syllables(word, written[here], citations[here], lights)
        joins += [*segmentation.joins_within(word), Join.WORD]
    for i, span in enumerate(spans):
        if written[i].pause or span.stop in phrase_ends:
            joins[i] = Join.PAUSE
        if (i == 0 or joins[i - 1] is Join.PAUSE) and not syllables[i].foreign:
            syllables[i] = neutral.opening_phrase(syllables[i])
        if syllables[i].spelling == "yi" and _is_among_digits(simple, span.start):
            syllables[i] = replace(syllables[i], other_spelling="yao")
    return tuple(
        replace(s, hanzi="".join(typed[span]), joined=join in (Join.TIGHT, Join.LOOSE))
        for s, span, join in zip(apply_sandhi(syllables, joins), spans, joins, strict=True)
    )


def _joined(written: list[Written], pinyin: str) -> list[bool]:
    """Words as typed. If every syllable stands apart, a neutral or lone pair makes a word."""
    sizes: list[int] = []
    with suppress(InputError):
        sizes = [len(read_pinyin(word, default_tone=1)) for word in re.split(r"\s+", pinyin)]
    if sum(sizes) == len(written) > 2 and max(sizes) > 1:
        ends = set(accumulate(sizes))
        return [i + 1 not in ends and not s.pause for i, s in enumerate(written)]
    return [
        not syllable.pause and (len(written) == 2 or written[i + 1].tone == NEUTRAL)
        for i, syllable in enumerate(written)
    ]


def _division(hanzi: str, written: list[Written]) -> typed_text.Phrases:
    """The words of the characters, with their numbers said as the pinyin says them."""

    def misfit(phrases: typed_text.Phrases) -> tuple[bool, int]:
        simple = "".join(token.simple for phrase in phrases for token in phrase)
        spans = _spans(simple, written)
        return len(spans) != len(written), sum(
            all(reading[:-1] != said.spelling for reading in character_readings(simple[span]))
            for span, said in zip(spans, written, strict=False)
            if simple[span] in NUMERALS
        )

    divisions = typed_text.divisions(hanzi)
    return min(divisions, key=misfit) if len(divisions) > 1 else divisions[0]


def _spans(simple: str, written: Sequence[Written]) -> list[slice]:
    """Where each syllable is among the characters. 儿 joins the one before unless it is "er"."""
    spans: list[slice] = []
    for i, character in enumerate(simple):
        is_er = len(spans) < len(written) and written[len(spans)].spelling == "er"
        spare = len(simple) - i > len(written) - len(spans)
        has_erhua = 0 < len(spans) <= len(written) and written[len(spans) - 1].spelling[-1] == "r"
        if character == ERHUA and spans and spare and (has_erhua or not is_er):
            spans[-1] = slice(spans[-1].start, i + 1)
        else:
            spans.append(slice(i, i + 1))
    return spans


def _is_among_digits(simple: str, i: int) -> bool:
    """Whether 一 is in a run of three digits or more, where many say yāo: 一一九."""
    windows = (simple[start : start + 3] for start in range(max(i - 2, 0), i + 1))
    return simple[i] == "一" and any(len(w) == 3 and set(w) <= _DIGITS for w in windows)
