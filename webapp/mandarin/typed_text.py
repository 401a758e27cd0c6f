"""Sort what people type into its characters and its pinyin."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice

from webapp.mandarin import latin, numbers, segmentation, zhuyin
from webapp.mandarin.segmentation import CHARACTER, Token
from webapp.messages import N_, InputError

Phrases = tuple[tuple[Token, ...], ...]

DIVIDER = " | "  # Between characters and their pinyin, where names or digits would blur them.

_MOST_DIVISIONS = 12  # Ways to say a text's numbers. Each is divided and read in full.
_WORD = re.compile(f"({latin.WORD.pattern})([0-5](?![0-9]))?")
_UNBROKEN = f"[{latin.LETTERS}0-9Ａ-Ｚａ-ｚ０-９%％]"
_INSIDE = f"(?:{_UNBROKEN}|(?<=[0-9])[.,:+=](?=[0-9]))"
_CHARACTERS = re.compile(
    f"({_INSIDE}*)({CHARACTER.pattern}(?:.*{CHARACTER.pattern})?)({_INSIDE}*)", re.DOTALL
)


def separate(text: str) -> tuple[str, str]:
    """The characters and the pinyin of "东西 dōngxi" or "dōngxi (东西)". Either may be empty.

    Digits and Latin names count among the characters. Zhuyin comes back as pinyin.
    """
    text = zhuyin.to_pinyin(text)
    hanzi, _, pinyin = text.rpartition(DIVIDER)
    if CHARACTER.search(hanzi) and _has_pinyin(pinyin) and not CHARACTER.search(pinyin):
        return hanzi, pinyin
    found = _CHARACTERS.search(text)
    if not found:
        return "", text
    if not _has_pinyin(text):
        return text, ""
    if _has_pinyin(found[2]):
        raise InputError(N_("Type all of it in characters, or all of it in pinyin."))
    start = found.start(2 if _has_pinyin(found[1]) else 1)
    end = found.end(2 if _has_pinyin(found[3]) else 3)
    return text[start:end], f"{text[:start]} {text[end:]}"


@lru_cache(64)
def divisions(hanzi: str) -> tuple[Phrases, ...]:
    """The words of each phrase, once for each way to say the numbers, the likeliest first."""
    ways = numbers.spellings_out(unicodedata.normalize("NFKC", hanzi))
    return tuple(map(segmentation.phrases, islice(ways, _MOST_DIVISIONS)))


def without_names(pinyin: str, hanzi: str) -> str:
    """The pinyin with stand-ins for the names that it copies from the characters: "T xù"."""
    for name in set(latin.WORD.findall(hanzi)):
        stand_ins = " ".join(map(latin.stand_in, latin.parts(name)))
        pinyin = re.sub(rf"(?<!\w){name}(?!\w)", f" {stand_ins} ", pinyin)
    return pinyin


def _has_pinyin(text: str) -> bool:
    words = _WORD.findall(unicodedata.normalize("NFKC", text))
    return not all(latin.is_name(word, number=number) for word, number in words)
