"""Read characters: divide them into words, and find how they may be said."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from webapp.mandarin import lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import is_filler, is_pause, is_spelling
from webapp.mandarin.syllable import Join
from webapp.messages import N_, InputError

CHARACTER = re.compile("[〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af\u2f00-\u2fd5]")
ERHUA = "儿"

_LONGEST_WORD = 8
_BEFORE_MEASURE_WORD = frozenset("一二两三四五六七八九十百千几这那哪每半")
_PLAIN_PARTICLES = frozenset("的吗吧呢啊")
_BEFORE_MODAL = frozenset("我你您他她它们就还也都总可")


def phrases(text: str) -> list[str]:
    """The runs of characters between punctuation marks."""
    kept = ""
    for character in text:
        if CHARACTER.match(character):
            kept += unicodedata.normalize("NFKC", character)
        elif is_pause(character):
            kept += " "
        elif not (is_filler(character) or unicodedata.category(character) == "Mn"):
            raise InputError(
                N_("“%(character)s” is not a Chinese character. Write numbers out, as in “三个”."),
                character=character,
            )
    return kept.split()


@lru_cache(64)  # Reading one target divides it several times.
def words(phrase: str) -> tuple[str, ...]:
    """A phrase divided into the fewest words, with everyday words preferred to rare ones."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(phrase) + 1):
        options = [
            (best[start][0] + cost, [*best[start][1], phrase[start:end]])
            for start in range(max(0, end - _LONGEST_WORD), end)
            if (cost := _cost(phrase[start:end])) is not None
        ]
        best.append(min(options, key=lambda option: option[0]))
    return tuple(best[-1][1])


def simplified(text: str) -> str:
    """Text in simplified characters. Anything else in it stays as it is."""
    return re.sub(f"{CHARACTER.pattern}+", lambda run: "".join(_simplified(run[0])), text)


def traditional(text: str) -> str:
    """Text in traditional characters, each word taken in its likeliest reading."""
    return re.sub(f"{CHARACTER.pattern}+", lambda run: "".join(_traditional(run[0])), text)


def choices(phrase: str) -> list[list[Word]]:
    """For each word of a phrase, its readings, the likeliest here first."""
    found: list[list[Word]] = []
    divided = words(phrase)
    for i, text in enumerate(divided):
        options = list(lexicon.look_up(text))
        if not options:
            raise InputError(
                N_("The dictionary has no reading for “%(character)s”. Type it in pinyin."),
                character=text,
            )
        before = found[-1][0].simplified if found else ""
        if options[0].simplified == ERHUA and before and _takes_erhua(found[-1][0]):
            found[-1] = [_with_erhua(word) for word in found[-1] if _takes_erhua(word)]
            continue
        if before and options[0].simplified in _PLAIN_PARTICLES:
            options = options[:1]
        likely = _reading_in_context(options[0].simplified, before, is_last=i == len(divided) - 1)
        found.append(sorted(options, key=lambda word: word.reading != likely))
    return found


def joins_within(characters: Sequence[str]) -> list[Join]:
    """The joins between one word's syllables, given as simplified characters."""
    if len(characters) == 3:
        first, last = (_cost("".join(characters[i : i + 2])) or 2 for i in (0, 1))
        return [Join.TIGHT if a < b else Join.LOOSE for a, b in ((first, last), (last, first))]
    if len(characters) in (2, 4):
        return [Join.TIGHT, Join.LOOSE, Join.TIGHT][: len(characters) - 1]
    return [
        Join.TIGHT if _cost("".join(characters[i : i + 2])) else Join.LOOSE
        for i in range(len(characters) - 1)
    ]


def _cost(text: str) -> float | None:
    """What taking this as a word costs a division, or None if it is no word."""
    found = lexicon.look_up(text)
    if any(word.simplified in lexicon.listed() for word in found):
        return 1
    return 1.4 if found or len(text) == 1 else None


def _reading_in_context(word: str, before: str, *, is_last: bool) -> str | None:
    """The reading of a grammatical word, where its neighbours tell."""
    if not before:
        return None
    match word:
        case "得":
            return "dei3" if before[-1] in _BEFORE_MODAL else "de5"
        case "地" if len(before) > 1 and not is_last:
            return "de5"
        case "过" if before[-1] not in _BEFORE_MODAL:
            return "guo5"
        case "只" if before[-1] in _BEFORE_MEASURE_WORD:
            return "zhi1"
        case "子":
            return "zi5"
    return None


def _takes_erhua(word: Word) -> bool:
    return is_spelling(_with_erhua(word).reading.split()[-1][:-1])


def _with_erhua(word: Word) -> Word:
    return Word(word.simplified + ERHUA, f"{word.reading[:-1]}r{word.reading[-1]}")


def _simplified(phrase: str) -> Iterator[str]:
    for text in words(phrase):
        yield next((word.simplified for word in lexicon.look_up(text)), text)


def _traditional(phrase: str) -> Iterator[str]:
    before = ""
    for text in words(phrase):
        likely = _reading_in_context(text, before, is_last=False)
        found = sorted(lexicon.look_up(text), key=lambda word: word.reading != likely)
        form = lexicon.traditional(found[0]) if found else ""
        yield form or (text if len(text) == 1 else "".join(map(traditional, text)))
        before = text
