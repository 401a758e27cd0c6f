"""Which neutral tones are required, which are optional, and what tone each one hides."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from webapp.mandarin import lexicon
from webapp.mandarin.pinyin import NEUTRAL, Written, read_pinyin, without_erhua
from webapp.mandarin.syllable import Syllable

_PARTICLES = frozenset("的地得了着们么吗吧呢啊啦呀嘛哇哪呗喽")
_SUFFIXES = frozenset("子头得")
# Words of one syllable that may lean on the word before: 三个, 书里, 去过.
_LEANING = frozenset({("个", "ge"), ("里", "li"), ("过", "guo")})


def word_syllables(
    characters: Sequence[str], written: Sequence[Written], citations: Sequence[int | None]
) -> list[Syllable]:
    """One word's syllables before sandhi, from its simplified characters, a string a syllable.

    The written tones and `citations` (None where not given, 5 for no own tone) stand. The
    lexicon fills in own tones, and lets a second tone pass where it agrees with the first.
    """
    word = "".join(characters)
    readings = [read_pinyin(found.reading) for found in lexicon.look_up(word)]
    readings = [r for r in readings if _spellings(r) == _spellings(written)]
    syllables = []
    for i, (spelling, tone, _) in enumerate(written):
        own = _own_tone(characters, i, spelling, readings)
        accepted = {tone, *_second_reading(word, written, i)}
        agrees = tone in (own, NEUTRAL) and citations[i] in (own, None)
        if own and agrees and _is_optional(characters, i, spelling, readings):
            accepted |= {own, NEUTRAL}
        citation = (citations[i] or own) if NEUTRAL in accepted else None
        syllable = Syllable(spelling, tone, tone, frozenset(accepted), hanzi=characters[i])
        syllables.append(replace(syllable, citation=None if citation == NEUTRAL else citation))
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
    characters: Sequence[str], i: int, spelling: str, readings: list[list[Written]]
) -> bool:
    word = "".join(characters)
    if len(characters) == 1:
        return (word, spelling) in _LEANING
    if i == 0:
        return False
    pair = characters[i - 1][0] + characters[i][0]
    if lexicon.psc_readings(word) or lexicon.psc_readings(pair):
        return False
    if lexicon.has_optional_neutral(pair):
        return True
    if characters[i] in _SUFFIXES or characters[i] == characters[i - 1]:
        return False
    # Where the dictionary has a full-tone reading as well, that is another word.
    return {reading[i].tone for reading in readings} == {NEUTRAL}


def _second_reading(word: str, written: Sequence[Written], i: int) -> list[int]:
    """The tone of the PSC's other accepted reading (主意 zhúyi), if its main one is asked for."""
    asked = " ".join(f"{syllable.spelling}{syllable.tone}" for syllable in written)
    entries = lexicon.psc_readings(word)
    return [read_pinyin(e.also)[i].tone for e in entries if e.also and e.reading == asked]


def _spellings(syllables: Sequence[Written]) -> list[str]:
    return [without_erhua(syllable.spelling) for syllable in syllables]


@cache
def _own_tones() -> dict[str, int]:
    return {word: int(tone) for tone, words in lexicon.table("own_tones") for word in words.split()}
