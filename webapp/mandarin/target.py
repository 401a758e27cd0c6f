"""What the speaker is asked to say, read from pinyin, from characters or from both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import Any

from webapp.mandarin import hanzi as characters
from webapp.mandarin import neutral
from webapp.mandarin.pinyin import NEUTRAL, Written, read_pinyin
from webapp.mandarin.sandhi import LOW, RISING, apply_sandhi
from webapp.mandarin.syllable import Join, Syllable
from webapp.messages import N_, InputError

__all__ = ["MAX_SYLLABLES", "Syllable", "Target", "parse_target", "readings"]

MAX_SYLLABLES = 30
MAX_TEXT_LENGTH = 400
MAX_READINGS = 12


@dataclass(frozen=True)
class Target:
    """Syllables to say, with their characters and citation as given, if any."""

    syllables: tuple[Syllable, ...]
    hanzi: str = ""
    citation: str = ""

    @property
    def pinyin(self) -> str:
        """The dictionary reading with tone numbers."""
        return " ".join(s.pinyin + "," * s.pause for s in self.syllables)

    @property
    def marked(self) -> str:
        """The dictionary reading with tone marks."""
        return " ".join(s.marked + "," * s.pause for s in self.syllables)

    @property
    def zhuyin(self) -> str:
        """The dictionary reading in zhuyin."""
        return " ".join(s.zhuyin + "，" * s.pause for s in self.syllables)

    def given(self, heard: Sequence[int]) -> "Target":
        """The target for someone heard to say these tones.

        In a long run of third tones, each of two neighbours may stay low, but not both:
        我也很好 is 2 3 2 3 or 3 2 2 3, never 3 3 2 3. Then the first of them had to rise.
        """
        syllables = list(self.syllables)
        for i in range(len(syllables) - 1):
            both_free = all({LOW, RISING} <= s.accepted for s in self.syllables[i : i + 2])
            if both_free and heard[i] == heard[i + 1] == LOW:
                accepted = syllables[i].accepted - {LOW}
                syllables[i] = replace(syllables[i], expected=RISING, accepted=accepted)
        return replace(self, syllables=tuple(syllables))

    def as_written(self) -> "Target":
        """The target in which only the written tones pass: no sandhi, and no optional neutral."""
        syllables = (
            replace(
                s,
                expected=s.tone,
                accepted=frozenset({s.tone}),
                citation=s.citation if s.tone == NEUTRAL else None,
            )
            for s in self.syllables
        )
        return replace(self, syllables=tuple(syllables))

    def to_json(self) -> dict[str, Any]:
        """The target for a page. `parse_target` makes it again from its first three fields."""
        return {
            "pinyin": self.pinyin,
            "hanzi": self.hanzi,
            "citation": self.citation,
            "marked": self.marked,
            "zhuyin": self.zhuyin,
            "syllables": [syllable.to_json() for syllable in self.syllables],
        }


def parse_target(text: str, *, hanzi: str = "", citation: str = "") -> Target:
    """The target for pinyin, for characters in their commonest reading, or for both together.

    `hanzi` gives the characters of pinyin, and `citation` the same pinyin with each syllable's
    own tone. Where the pinyin or the citation disagrees with the lexicon, it stands.
    """
    _check_length(text, hanzi, citation)
    if _is_characters(text):
        text, hanzi = next(_pinyin_choices(text)), text
    elif characters.CHARACTER.search(text):
        text, hanzi = _separate(text)
    written = read_pinyin(text)
    if not written:
        raise InputError(N_("Type a word in pinyin or in characters."))
    _check_count(len(written))
    citations = _citations(citation, written)
    if phrases := characters.phrases(hanzi):
        return Target(_with_characters(written, citations, phrases), hanzi.strip(), citation)
    return Target(_without_characters(written, citations), "", citation)


def readings(text: str) -> list[Target]:
    """The ways to read the text, commonest first. Pinyin has only one."""
    _check_length(text)
    if not _is_characters(text):
        return [parse_target(text)]
    found: list[Target] = []
    for pinyin in _pinyin_choices(text):
        target = parse_target(pinyin, hanzi=text)
        if len(found) < MAX_READINGS and not any(_same_sounds(target, t) for t in found):
            found.append(target)
    return found


def _check_length(*texts: str) -> None:
    if max(map(len, texts)) > MAX_TEXT_LENGTH:
        raise InputError(
            N_("That text is too long. Use at most %(limit)s syllables."), limit=MAX_SYLLABLES
        )


def _check_count(count: int) -> None:
    if count > MAX_SYLLABLES:
        raise InputError(
            N_("That is %(count)s syllables. Use at most %(limit)s."),
            count=count,
            limit=MAX_SYLLABLES,
        )


def _is_characters(text: str) -> bool:
    rest = characters.CHARACTER.sub("", text)
    return rest != text and not any(letter.isalpha() for letter in rest)


def _separate(text: str) -> tuple[str, str]:
    """The pinyin and the characters of "东西 dōngxi" or "dōngxi (东西)"."""
    run = next(
        re.finditer(
            f"{characters.CHARACTER.pattern}(.*{characters.CHARACTER.pattern})?", text, re.DOTALL
        )
    )
    if not _is_characters(run[0]):
        raise InputError(N_("Type all of it in characters, or all of it in pinyin."))
    return f"{text[: run.start()]} {text[run.end() :]}", run[0]


def _pinyin_choices(text: str) -> Iterator[str]:
    """The likeliest reading of characters, then those that differ from it in one word."""
    phrases = characters.phrases(text)
    _check_count(len(re.sub("(?<=.)[儿兒]", "", "".join(phrases))))
    words = [choices for phrase in phrases for choices in characters.choices(phrase)]
    likeliest = [choices[0].reading for choices in words]
    yield " ".join(likeliest)
    others = [(rank, i) for i, choices in enumerate(words) for rank in range(1, len(choices))]
    for rank, i in sorted(others):
        yield " ".join([*likeliest[:i], words[i][rank].reading, *likeliest[i + 1 :]])


def _same_sounds(one: Target, other: Target) -> bool:
    return [(s.spelling, s.accepted) for s in one.syllables] == [
        (s.spelling, s.accepted) for s in other.syllables
    ]


def _citations(citation: str, written: list[Written]) -> list[int | None]:
    own = read_pinyin(citation)
    if own and len(own) != len(written):
        raise InputError(
            N_(
                "The citation “%(citation)s” has %(found)s syllables, but the pinyin has %(count)s."
            ),
            citation=citation,
            found=len(own),
            count=len(written),
        )
    return [syllable.tone for syllable in own] or [None] * len(written)


def _without_characters(
    written: list[Written], citations: list[int | None]
) -> tuple[Syllable, ...]:
    syllables = [
        Syllable(spelling, tone, tone, frozenset({tone}), own if tone == NEUTRAL else None)
        for (spelling, tone, _), own in zip(written, citations, strict=True)
    ]
    joins = [Join.PAUSE if syllable.pause else Join.UNKNOWN for syllable in written]
    # Sandhi needs to tell "no own tone" (5) from "not known" (None). Nothing after it does.
    return tuple(
        replace(syllable, citation=None) if syllable.citation == NEUTRAL else syllable
        for syllable in apply_sandhi(syllables, joins)
    )


def _with_characters(
    written: list[Written], citations: list[int | None], phrases: list[str]
) -> tuple[Syllable, ...]:
    typed = "".join(phrases)
    words = [word for phrase in phrases for word in characters.words(phrase)]
    simple = "".join(characters.simplified(word) for word in words)
    spans = _spans(simple, written, typed)
    word_ends = list(accumulate(map(len, words)))
    phrase_ends = set(accumulate(map(len, phrases)))

    syllables: list[Syllable] = []
    joins: list[Join] = []
    for _, group in groupby(spans, lambda span: sum(end <= span.start for end in word_ends)):
        word = [simple[span] for span in group]
        here = slice(len(syllables), len(syllables) + len(word))
        syllables += neutral.word_syllables(word, written[here], citations[here])
        joins += [*characters.joins_within(word), Join.WORD]
    for i, span in enumerate(spans):
        if written[i].pause or span.stop in phrase_ends:
            joins[i] = Join.PAUSE
        if i == 0 or joins[i - 1] is Join.PAUSE:
            syllables[i] = neutral.opening_phrase(syllables[i])
    spoken = apply_sandhi(syllables, joins)
    return tuple(replace(s, hanzi=typed[span]) for s, span in zip(spoken, spans, strict=True))


def _spans(simple: str, written: list[Written], typed: str) -> list[slice]:
    """Where each syllable is among the characters. 儿 joins the one before unless it is "er"."""
    spans: list[slice] = []
    for i, character in enumerate(simple):
        is_er = len(spans) < len(written) and written[len(spans)].spelling == "er"
        spare = len(simple) - i > len(written) - len(spans)
        has_erhua = 0 < len(spans) <= len(written) and written[len(spans) - 1].spelling[-1] == "r"
        if character == characters.ERHUA and spans and spare and (has_erhua or not is_er):
            spans[-1] = slice(spans[-1].start, i + 1)
        else:
            spans.append(slice(i, i + 1))
    if len(spans) != len(written):
        raise InputError(
            N_("“%(hanzi)s” has %(found)s syllables, but the pinyin has %(count)s."),
            hanzi=typed,
            found=len(spans),
            count=len(written),
        )
    return spans
