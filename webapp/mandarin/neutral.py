"""Which neutral tones are required, which are optional, and what tone each one hides."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from webapp.mandarin import lexicon
from webapp.mandarin.lightness import Light
from webapp.mandarin.pinyin import NEUTRAL, Written, read_pinyin, without_erhua
from webapp.mandarin.syllable import Syllable

_PARTICLES = frozenset("的地得了着们么吗吧呢啊啦呀嘛哇哪呗喽")
_SUFFIXES = frozenset("子头得")


def word_syllables(
    characters: Sequence[str],
    written: Sequence[Written],
    citations: Sequence[int | None],
    light: Sequence[Light],
) -> list[Syllable]:
    """One word's syllables before sandhi, from its simplified characters, a string a syllable.

    The written tones and `citations` (None where not given, 5 for no own tone) stand. The
    lexicon fills in own tones, and lets a second tone pass where it agrees with the first.
    `light` says which syllables the grammar of the phrase lets natives say lightly.
    """
    word = "".join(characters)
    readings = [read_pinyin(found.reading) for found in lexicon.look_up(word)]
    readings = [r for r in readings if _spellings(r) == _spellings(written)]
    variants = _variants(word, written)
    syllables = []
    for i, (spelling, tone, _) in enumerate(written):
        own = _own_tone(characters, i, spelling, readings)
        accepted = {tone}
        if citations[i] in (own, None) or tone != NEUTRAL:
            accepted |= {variant[i].tone for variant in variants}
        agrees = tone in (own, NEUTRAL) and citations[i] in (own, None)
        if own and agrees and _is_optional(characters, i, readings, light[i]):
            accepted |= {own, NEUTRAL}
        citation = (citations[i] or own) if NEUTRAL in accepted else None
        others = (variant[i].spelling for variant in variants if variant[i].spelling != spelling)
        syllables.append(
            Syllable(
                spelling,
                tone,
                tone,
                frozenset(accepted),
                citation=None if citation == NEUTRAL else citation,
                hanzi=characters[i],
                other_spelling=next(others, ""),
            )
        )
    return syllables


def opening_phrase(syllable: Syllable) -> Syllable:
    """The syllable with no word before it to lean on."""
    if syllable.tone == NEUTRAL:
        return syllable
    return replace(syllable, accepted=syllable.accepted - {NEUTRAL}, citation=None)


def _own_tone(
    characters: Sequence[str], i: int, spelling: str, readings: list[list[Written]]
) -> int | None:
    character = characters[i][0]
    if pair_tone := _own_tones().get("".join(characters[max(i - 1, 0) : i + 1])):
        return pair_tone
    in_full = [reading[i].tone for reading in readings if reading[i].tone != NEUTRAL]
    # 得 keeps its own tone inside a word (懂得), and 地 when it is said di.
    is_content = spelling == "di" or (character == "得" and i > 0)
    if character in _PARTICLES and not is_content:
        return None
    tones = (in_full if len(characters) > 1 else []) or lexicon.full_tones(
        character, without_erhua(spelling)
    )
    return tones[0] if tones else None


def _is_optional(
    characters: Sequence[str], i: int, readings: list[list[Written]], light: Light
) -> bool:
    word = "".join(characters)
    if i == 0:
        return bool(light)
    pair = characters[i - 1][0] + characters[i][0]
    is_contrast = len(lexicon.own_meanings().get(word, {})) > 1
    if lexicon.psc_readings(word) or is_contrast:
        return False
    always_neutral = {reading[i].tone for reading in readings} == {NEUTRAL}
    required = (row for row in lexicon.psc_readings(pair) if not row.also)
    if always_neutral and characters[i] == characters[i - 1]:  # 想想
        return lexicon.has_optional_neutral(pair)
    if any(required) and (always_neutral or not light):  # 女孩子, but not 小朋友
        return False
    if light or lexicon.has_optional_neutral(pair):
        return True
    # Where the dictionary has a full-tone reading as well, that is another word.
    return always_neutral and characters[i] not in _SUFFIXES


def _variants(word: str, written: Sequence[Written]) -> list[list[Written]]:
    """The other ways in which natives say the reading asked for: 主意 zhúyi, 谁 shuí."""
    asked = " ".join(f"{syllable.spelling}{syllable.tone}" for syllable in written)
    return [read_pinyin(reading) for reading in lexicon.variants(lexicon.Word(word, asked))]


def _spellings(syllables: Sequence[Written]) -> list[str]:
    return [without_erhua(syllable.spelling) for syllable in syllables]


@cache
def _own_tones() -> dict[str, int]:
    return {word: int(tone) for tone, words in lexicon.table("own_tones") for word in words.split()}
