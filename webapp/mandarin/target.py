"""What the speaker is asked to say, read from pinyin, from characters or from both."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from webapp.mandarin import hanzi as characters
from webapp.mandarin import lexicon, pairing, typed_text
from webapp.mandarin.pinyin import NEUTRAL, Written, read_pinyin, without_erhua
from webapp.mandarin.sandhi import LOW, RISING
from webapp.mandarin.syllable import Syllable
from webapp.messages import N_, InputError

__all__ = ["MAX_SYLLABLES", "Syllable", "Target", "other_readings", "parse_target", "readings"]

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
    def spellings(self) -> tuple[str, ...]:
        """The syllables without their tones."""
        return tuple(s.spelling for s in self.syllables)

    @property
    def marked(self) -> str:
        """The dictionary reading with tone marks."""
        return " ".join(s.marked + "," * s.pause for s in self.syllables)

    @property
    def zhuyin(self) -> str:
        """The dictionary reading in zhuyin."""
        return " ".join(s.zhuyin + "，" * s.pause for s in self.syllables)

    @property
    def words(self) -> tuple[slice, ...]:
        """Where each word is among the syllables."""
        ends = [i + 1 for i, syllable in enumerate(self.syllables[:-1]) if not syllable.joined]
        return tuple(map(slice, [0, *ends], [*ends, len(self.syllables)], strict=False))

    @property
    def grouped(self) -> str:
        """The dictionary reading with tone marks, written in words: "nǐ de míngzi"."""
        words = (self.syllables[word] for word in self.words)
        return " ".join(_run_together(word) + "," * word[-1].pause for word in words)

    @property
    def traditional(self) -> str:
        """The characters in their traditional forms, or as typed if they were typed so."""
        as_word = lexicon.traditional(lexicon.Word(self.hanzi, self.pinyin)) if self.hanzi else ""
        is_simple = bool(as_word) and characters.simplified(self.hanzi) == self.hanzi
        return as_word if is_simple else characters.traditional(self.hanzi)

    @property
    def text(self) -> str:
        """What to type for this very reading: `readings(target.text)` gives it alone."""
        if not self.hanzi:
            return self.pinyin
        return self.hanzi + typed_text.DIVIDER + self.pinyin

    def given(self, heard: Sequence[int]) -> Target:
        """The target for someone heard to say these tones.

        In a long run of third tones, each of two neighbours may stay low, but not both:
        我也很好 is 2 3 2 3 or 3 2 2 3, never 3 3 2 3. Then the first of them had to rise.
        """
        syllables = list(self.syllables)
        for i in range(len(syllables) - 1):
            pair = self.syllables[i : i + 2]
            both_free = all({LOW, RISING} <= s.accepted and not s.foreign for s in pair)
            if both_free and heard[i] == heard[i + 1] == LOW:
                accepted = syllables[i].accepted - {LOW}
                syllables[i] = replace(syllables[i], expected=RISING, accepted=accepted)
        return replace(self, syllables=tuple(syllables))

    def as_written(self) -> Target:
        """The target in which only the written tones pass: no sandhi, and no optional neutral."""
        syllables = (
            replace(
                s,
                expected=s.tone,
                accepted=s.accepted if s.foreign else frozenset({s.tone}),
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
            "grouped": self.grouped,
            "zhuyin": self.zhuyin,
            "syllables": [syllable.to_json() for syllable in self.syllables],
            "words": [
                {
                    "start": word.start,
                    "end": word.stop,
                    "hanzi": "".join(syllable.hanzi for syllable in self.syllables[word]),
                    "marked": _run_together(self.syllables[word]),
                }
                for word in self.words
            ],
        }


def parse_target(text: str, *, hanzi: str = "", citation: str = "") -> Target:
    """The target for pinyin or zhuyin, for characters in their likeliest reading, or for both.

    `hanzi` gives the characters of pinyin, and `citation` the same pinyin with each syllable's
    own tone. Where the pinyin or the citation disagrees with the lexicon, it stands.

    >>> parse_target("你的名字是什么").grouped
    'nǐ de míngzi shì shénme'
    """
    _check_length(text, hanzi, citation)
    typed_hanzi, pinyin = typed_text.separate(text)
    hanzi = (typed_hanzi or hanzi).strip()
    if typed_hanzi and not pinyin:
        pinyin = next(_pinyin_choices(hanzi))
    written = read_pinyin(typed_text.without_names(pinyin, hanzi))
    if not written:
        raise InputError(N_("Type a word in pinyin or in characters."))
    _check_count(len(written))
    citations = _citations(citation, written)
    if typed_text.divisions(hanzi)[0]:
        return Target(pairing.with_characters(written, citations, hanzi), hanzi, citation)
    return Target(pairing.without_characters(written, citations, pinyin), "", citation)


def readings(text: str) -> list[Target]:
    """The ways to read the text, likeliest first. Pinyin has only one."""
    _check_length(text)
    hanzi, pinyin = typed_text.separate(text)
    if pinyin or not hanzi:
        return [parse_target(text)]
    found: list[Target] = []
    for pinyin in _pinyin_choices(hanzi):
        target = parse_target(pinyin, hanzi=hanzi)
        if not any(_same_sounds(target, other) for other in found):
            found.append(target)
        if len(found) == MAX_READINGS:
            break
    return found


def other_readings(target: Target, index: int) -> list[Target]:
    """The target with `syllables[index]` in each other reading of its character, commonest first.

    The neutral tone comes last, for any syllable that has one before it to lean on. A target
    without characters has none. Each result's `text` finds it again.

    >>> other_readings(parse_target("还书"), 0)[0].grouped
    'hái shū'
    """
    syllable = target.syllables[index]
    if syllable.foreign or not syllable.hanzi:
        return []
    options = characters.character_readings(syllable.hanzi[0])
    if index and not target.syllables[index - 1].pause:
        options.append(f"{without_erhua(syllable.spelling)}{NEUTRAL}")
    if len(syllable.hanzi) > 1:  # With erhua, and with 儿 as a syllable of its own.
        options = [*(f"{o[:-1]}r{o[-1]}" for o in options if o[:-1] != "er"), f"{options[0]} er2"]
    said = [s.pinyin + "," * s.pause for s in target.syllables]
    found = []
    for option in dict.fromkeys(options):
        pinyin = " ".join([*said[:index], option + "," * syllable.pause, *said[index + 1 :]])
        if option != syllable.pinyin and len(pinyin.split()) <= MAX_SYLLABLES:
            found.append(parse_target(pinyin, hanzi=target.hanzi))
    return found


def _run_together(word: Sequence[Syllable]) -> str:
    """Pinyin puts an apostrophe before a syllable that opens with a vowel: nǚ'ér."""
    return "".join(
        "'" * (i > 0 and s.spelling[0] in "aeo" and not s.foreign) + s.marked
        for i, s in enumerate(word)
    )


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


def _pinyin_choices(hanzi: str) -> Iterator[str]:
    """The likeliest reading of characters, then those that differ from it in one word."""
    _check_count(len(characters.CHARACTER.findall(re.sub("(?<=.)[儿兒]", "", hanzi))))
    words, *other_numbers = (
        [choices for phrase in phrases for choices in characters.choices(phrase)]
        for phrases in typed_text.divisions(hanzi)
    )
    likeliest = [choices[0].reading for choices in words]
    yield " ".join(likeliest)
    for other in other_numbers:
        if sum(len(choices[0].tones) for choices in other) <= MAX_SYLLABLES:
            yield " ".join(choices[0].reading for choices in other)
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
