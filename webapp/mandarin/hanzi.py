"""Read characters: find how they may be said, and write them in the other script."""

import re
from collections.abc import Iterator, Sequence

from webapp.mandarin import cedict, latin, lexicon, segmentation
from webapp.mandarin.context import likely_reading
from webapp.mandarin.lexicon import Word
from webapp.mandarin.lightness import Light, lightness
from webapp.mandarin.pinyin import NEUTRAL, is_spelling
from webapp.mandarin.segmentation import CHARACTER, Token
from webapp.messages import N_, InputError

__all__ = ["CHARACTER", "ERHUA", "character_readings", "choices", "simplified", "traditional"]

ERHUA = "儿"

_RUN = re.compile(f"{CHARACTER.pattern}+")
_PLAIN_PARTICLES = frozenset("的吗吧呢啊")
# After these 儿 is a word, "son": 有儿有女, 我的儿.
_BEFORE_SON = frozenset("有无没生养育的和我你他她吾爱")


def simplified(text: str) -> str:
    """Text in simplified characters. Anything else in it stays as it is."""
    return _RUN.sub(lambda run: segmentation.simplified(run[0]), text)


def traditional(text: str) -> str:
    """Text in traditional characters. Text that has any already is left as it was typed.

    Each word takes the form of its likeliest reading, which tells 隻 from 只 and 乾 from 幹.
    OpenCC is not used in this direction, where its tables take 40 MB.
    """
    if simplified(text) != text:
        return text
    return _RUN.sub(lambda run: "".join(_traditional(run[0])), text)


def choices(phrase: Sequence[Token]) -> list[list[Word]]:
    """For each word of a phrase, its readings, the likeliest here first."""
    words = [token.simple for token in phrase]
    light = lightness(words)
    found: list[list[Word]] = []
    for i, token in enumerate(phrase):
        here, light = light[: len(token.simple)], light[len(token.simple) :]
        if _is_erhua(words, i) and _takes_erhua(found[-1][0]):
            found[-1] = [_with_erhua(word) for word in found[-1] if _takes_erhua(word)]
            continue
        options = _options(phrase, i)
        if not options:
            raise InputError(
                N_("The dictionary has no reading for “%(character)s”. Type it in pinyin."),
                character="".join(token.typed),
            )
        found.append([_lightened(options[0], here), *options[1:]])
    return found


def character_readings(character: str) -> list[str]:
    """Every reading that a character has, in either script, commonest first."""
    simple = simplified(character)
    words = lexicon.look_up(simple)
    readings = [reading for word in words for reading in (word.reading, *lexicon.variants(word))]
    return list(dict.fromkeys([*readings, *(entry.reading for entry in cedict.entries(simple))]))


def _options(phrase: Sequence[Token], i: int) -> list[Word]:
    token = phrase[i]
    if token.is_foreign:
        return [Word(token.simple, " ".join(map(latin.stand_in, token.typed)))]
    options = list(lexicon.look_up(token.simple) or _from_parts(token.simple))
    if i and token.simple in _PLAIN_PARTICLES:
        return options[:1]
    if likely := likely_reading([token.simple for token in phrase], i):
        options = list(dict.fromkeys([Word(token.simple, likely), *options]))
    # A traditional form may have only some of the readings: 乾 is never gàn.
    typed = "".join(token.typed)
    own = {entry.reading for entry in cedict.entries(typed)} if typed != token.simple else set()
    if len(typed) == 1 and any(word.reading in own for word in options):
        return [word for word in options if word.reading in own]
    return options


def _from_parts(word: str) -> list[Word]:
    """The readings of a doubled verb or a plural that no dictionary lists: 帮帮, 孩子们."""
    if word.endswith("们"):
        stems = lexicon.look_up(word[:-1]) or _from_parts(word[:-1])
        return [Word(word, f"{stem.reading} men5") for stem in stems]
    halves = lexicon.look_up(word[0]) if len(word) == 2 else ()
    return [Word(word, f"{half.reading} {half.reading}") for half in halves]


def _lightened(word: Word, light: Sequence[Light]) -> Word:
    syllables = (
        f"{syllable[:-1]}{NEUTRAL}" if how is Light.USUALLY else syllable
        for syllable, how in zip(word.reading.split(), light, strict=False)
    )
    return Word(word.simplified, " ".join(syllables))


def _is_erhua(words: Sequence[str], i: int) -> bool:
    if words[i] != ERHUA or not i or words[i - 1][0] == segmentation.FOREIGN:
        return False
    return words[i - 1] not in _BEFORE_SON and "女" not in words[i + 1 : i + 3]


def _takes_erhua(word: Word) -> bool:
    return is_spelling(_with_erhua(word).reading.split()[-1][:-1])


def _with_erhua(word: Word) -> Word:
    return Word(word.simplified + ERHUA, f"{word.reading[:-1]}r{word.reading[-1]}")


def _traditional(run: str) -> Iterator[str]:
    [phrase] = segmentation.phrases(run)
    for i, token in enumerate(phrase):
        forms = (lexicon.traditional(word) for word in _options(phrase, i)[:1])
        text = token.simple
        yield next(forms, "") or (text if len(text) == 1 else "".join(map(traditional, text)))
