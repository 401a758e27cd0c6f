"""Read pinyin as people type it, and write it with tone marks."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from webapp.messages import N_, InputError

NEUTRAL = 5
FULL_TONES = (1, 2, 3, 4)

_FINALS_BY_INITIAL = {
    "": "a ai an ang ao e ei en eng er o ou",
    "b": "a ai an ang ao ei en eng i ian iang iao ie in ing o u",
    "p": "a ai an ang ao ei en eng i ian iao ie in ing o ou u",
    "m": "a ai an ang ao e ei en eng i ian iao ie in ing iu o ou u",
    "f": "a an ang e ei en eng iao o ou u",
    "d": "a ai an ang ao e ei en eng i ia ian iao ie ing iu ong ou u uan ui un uo",
    "t": "a ai an ang ao e ei eng i ian iao ie ing ong ou u uan ui un uo",
    "n": "a ai an ang ao e ei en eng i ia ian iang iao ie in ing iu ong ou u uan un uo v ve",
    "l": "a ai an ang ao e ei eng i ia ian iang iao ie in ing iu o ong ou u uan un uo v ve",
    "g k h zh": "a ai an ang ao e ei en eng ong ou u ua uai uan uang ui un uo",
    "j q x": "i ia ian iang iao ie in ing iong iu u uan ue un",
    "zh ch sh r z c s": "i",
    "ch": "a ai an ang ao e en eng ong ou u ua uai uan uang ui un uo",
    "sh": "a ai an ang ao e ei en eng ou u ua uai uan uang ui un uo",
    "r": "an ang ao e en eng ong ou u ua uan ui un uo",
    "z c": "a ai an ang ao e ei en eng ong ou u uan ui un uo",
    "s": "a ai an ang ao e en eng ong ou u uan ui un uo",
    "y": "a ai an ang ao e i in ing o ong ou u uan ue un",
    "w": "a ai an ang ei en eng o u",
}
SPELLINGS = frozenset(
    initial + final
    for initials, finals in _FINALS_BY_INITIAL.items()
    for initial in initials.split(" ")
    for final in finals.split()
)
# Hums such as 嗯 ńg. They have no vowel, so they are read only where they stand alone.
HUMS = frozenset({"m", "n", "ng", "hm", "hng"})
_LONGEST = len("zhuangr")

# Combining macron, acute, caron and grave. A breve is often typed for the caron.
_MARKS = "\u0304\u0301\u030c\u0300"
_LOOKALIKES = str.maketrans("ɑɡı\u0306", "agi\u030c")
_LETTER = re.compile(f"([^{_MARKS}])([{_MARKS}]?)")
_PAUSE = re.compile(r"[,.;:!?。、…⋯—]")


class Written(NamedTuple):
    """A syllable as written. `pause` says that punctuation follows it."""

    spelling: str
    tone: int
    pause: bool = False


def is_spelling(spelling: str) -> bool:
    """Whether Mandarin has this toneless syllable, with or without erhua."""
    return without_erhua(spelling) in SPELLINGS and spelling != "err"


def without_erhua(spelling: str) -> str:
    """The spelling less its erhua: "dianr" gives "dian", and "er" stays."""
    return spelling if spelling == "er" else spelling.removesuffix("r")


def marked(spelling: str, tone: int) -> str:
    """One syllable with its tone mark: ("lv", 4) gives "lǜ"."""
    if tone != NEUTRAL:
        after = _marked_vowel(spelling) + 1
        spelling = spelling[:after] + _MARKS[tone - 1] + spelling[after:]
    return unicodedata.normalize("NFC", spelling.replace("v", "ü"))


def is_pause(character: str) -> bool:
    """Whether this punctuation mark, in any width, makes a speaker pause."""
    return bool(_PAUSE.search(unicodedata.normalize("NFKC", character)))


@lru_cache(256)
def is_filler(character: str) -> bool:
    """Whether this is a space, a punctuation mark or an invisible character."""
    category = unicodedata.category(character)
    return character.isspace() or category[0] == "P" or category in ("Cf", "Sk", "Sm")


def read_pinyin(text: str, *, default_tone: int = 0) -> list[Written]:
    """The syllables of pinyin with tone marks or numbers, spaced or run together.

    A syllable without a tone is neutral, unless it opens a phrase, which a neutral tone
    cannot do: then the tone was forgotten. With `default_tone`, it has that tone instead.
    """
    phrases = [_phrase(part) for part in _PAUSE.split(_normalised(text))]
    phrases = [[_Piece(s, tone or default_tone) for s, tone in p] for p in phrases if p]
    if phrases and not any(tone for phrase in phrases for _, tone in phrase):
        raise InputError(
            N_("“%(text)s” has no tones. Add marks or numbers, as in “nǐ hǎo” or “ni3 hao3”."),
            text=text.strip(),
        )
    syllables: list[Written] = []
    for phrase in phrases:
        if not phrase[0].tone:
            raise InputError(
                N_("“%(syllable)s” has no tone. Add a mark or a number from 1 to 5."),
                syllable=marked(phrase[0].spelling, NEUTRAL),
            )
        syllables += [Written(spelling, tone or NEUTRAL) for spelling, tone in phrase]
        syllables[-1] = syllables[-1]._replace(pause=True)
    return syllables


class _Piece(NamedTuple):
    spelling: str
    tone: int  # 0 when none is written


def _normalised(text: str) -> str:
    """Lower case and half width, with combining tone marks and v for ü."""
    text = re.sub("[´ʼ]", "'", text)
    text = unicodedata.normalize("NFKD", text).lower().translate(_LOOKALIKES)
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    text = re.sub("u\u0308|(?<=[ln])u:", "v", text)
    text = re.sub("(?<=[jqxy])(v|u:)", "u", text)
    return re.sub("(?<=[ln])u(?=e)", "v", text)


def _phrase(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    spaced = "".join(" " if is_filler(c) else c for c in text)
    for letters, number in re.findall(r"([^\s0-9]+|(?=[0-9])) *([0-9]*)", spaced):
        erhua = letters == "r" and number in ("", "0", "5")
        if erhua and pieces and is_spelling(pieces[-1].spelling + "r"):
            pieces[-1] = _Piece(pieces[-1].spelling + "r", pieces[-1].tone)
        else:
            pieces += _run(letters, number)
    return pieces


@lru_cache(2048)  # More than Mandarin has syllables.
def _run(letters: str, number: str) -> tuple[_Piece, ...]:
    """The syllables of unbroken letters. The tone number after them belongs to the last."""
    shown = unicodedata.normalize("NFC", letters + number)
    if letters and number not in ("", "0", "1", "2", "3", "4", "5"):
        raise InputError(
            N_("“%(syllable)s” has an impossible tone. Use 1 to 4, or 5 for the neutral tone."),
            syllable=shown,
        )
    pairs = _LETTER.findall(letters)
    tones = [_MARKS.index(mark) + 1 if mark else 0 for _, mark in pairs]
    pieces = None
    if pairs and "".join(map("".join, pairs)) == letters:
        last_tone = (int(number) or NEUTRAL) if number else 0
        bare = "".join(letter for letter, _ in pairs)
        written = {*tones, last_tone} - {0}
        if bare in HUMS and len(written) == 1:
            return (_Piece(bare, written.pop()),)
        pieces = _split(bare, tones, last_tone)
    if pieces is None:
        raise InputError(N_("“%(syllable)s” is not a Mandarin syllable."), syllable=shown)
    return tuple(pieces)


def _split(letters: str, marks: list[int], last_tone: int) -> list[_Piece] | None:
    """The likeliest division into syllables, or None when there is none.

    Pinyin puts an apostrophe before a syllable that opens with a vowel, so "fāngàn" is
    fān gàn. The apostrophe may be missing only between two written tones, as in "xīān":
    otherwise a slip such as "shiang1" would pass as two syllables.
    """
    best: dict[int, tuple[int, list[_Piece]]] = {0: (0, [])}
    for end in range(1, len(letters) + 1):
        options = []
        for start in range(max(0, end - _LONGEST), end):
            spelling = letters[start:end]
            tones = [tone for tone in marks[start:end] if tone]
            if end == len(letters) and last_tone and tones != [last_tone]:
                tones.append(last_tone)
            if start not in best or len(tones) > 1 or not is_spelling(spelling):
                continue
            cost, before = best[start]
            if before and spelling[0] in "aeo":
                if not (before[-1].tone and (tones or spelling == "er")):
                    continue
                cost += 2
            misplaced = any(marks[start:end]) and not marks[start + _marked_vowel(spelling)]
            cost += 1 + 2 * (not tones) + 4 * (spelling not in SPELLINGS) + 4 * misplaced
            options.append((cost, [*before, _Piece(spelling, sum(tones))]))
        if options:
            best[end] = min(options)
    return best[len(letters)][1] if len(letters) in best else None


def _marked_vowel(spelling: str) -> int:
    """Where the mark goes: on a or e, on the o of ou, else on the last vowel or the hum."""
    if spelling in HUMS:
        return int(spelling[0] == "h")
    return next(re.finditer("[ae]|o(?=u)|[iouv](?![aeiouv])", spelling)).start()
