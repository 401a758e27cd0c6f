"""Read and write zhuyin (bopomofo)."""

import re
from functools import cache

from webapp.mandarin.pinyin import HUMS, NEUTRAL, SPELLINGS, without_erhua
from webapp.messages import N_, InputError

_SOUNDS = "b p m f d t n l g k h j q x zh ch sh r z c s a o e ê ai ei ao ou an en ang eng er i u v"
# Unicode has the symbols in this order, from ㄅ to ㄩ.
_SYMBOLS = {sound: chr(ord("ㄅ") + i) for i, sound in enumerate(_SOUNDS.split())}
_SYMBOLS["ŋ"] = "ㄫ"
_SOUND = re.compile("|".join(sorted(_SYMBOLS, key=len, reverse=True)))
# Pinyin's spelling conventions, undone in this order.
_RESPELLINGS = (
    ("^ng$", "ŋ"),
    ("^hng$", "hŋ"),
    ("^yu", "v"),
    ("^yi?", "i"),
    ("^wu?", "u"),
    ("(?<=[jqx])u", "v"),
    ("iu", "iou"),
    ("ui", "uei"),
    ("iong", "veng"),
    ("ong", "ueng"),
    ("(?<=[iuv])n", "en"),
    ("(?<=[iv])e$", "ê"),
    ("^([zcs]h?|r)i$", r"\1"),
)
_TONE_MARKS = {1: "", 2: "ˊ", 3: "ˇ", 4: "ˋ"}
# An initial, a medial and a final, any of which may be missing. Books put the neutral tone's dot
# before them and keyboards after, so a dot that touches the next syllable belongs to that one.
_SYLLABLE = re.compile(
    "(?P<dot>[˙·‧]?)(?P<sounds>ㄦ|ㄏㄇ(?![ㄚ-ㄩ])|(?=[ㄅ-ㄩㄫ])[ㄅ-ㄙ]?[ㄧ-ㄩ]?[ㄚ-ㄥㄫ]?)"
    "(?P<mark>[ˉˊˇˋ]|˙(?![ㄅ-ㄫ]))?(?P<erhua>ㄦ(?![ˊˇˋ]))?"
)


def zhuyin(spelling: str, tone: int) -> str:
    """One syllable: ("dianr", 3) gives "ㄉㄧㄢˇㄦ". The neutral tone's dot goes first."""
    sounds = without_erhua(spelling)
    erhua = "ㄦ" if sounds != spelling else ""
    for pattern, replacement in _RESPELLINGS:
        sounds = re.sub(pattern, replacement, sounds)
    symbols = "".join(_SYMBOLS[sound] for sound in _SOUND.findall(sounds))
    return f"˙{symbols}{erhua}" if tone == NEUTRAL else f"{symbols}{_TONE_MARKS[tone]}{erhua}"


def to_pinyin(text: str) -> str:
    """The text with its zhuyin in numbered pinyin: "ㄋㄧˇ ㄏㄠˇ" gives "ni3 hao3"."""
    return _SYLLABLE.sub(_numbered, text)


def _numbered(syllable: re.Match[str]) -> str:
    spelling = _spellings().get(syllable["sounds"])
    if spelling is None:
        raise InputError(N_("“%(syllable)s” is not a Mandarin syllable."), syllable=syllable[0])
    tones = {mark: tone for tone, mark in _TONE_MARKS.items()} | {"˙": NEUTRAL}
    tone = NEUTRAL if syllable["dot"] else tones.get(syllable["mark"], 1)
    return f" {spelling}{'r' if syllable['erhua'] else ''}{tone} "


@cache
def _spellings() -> dict[str, str]:
    return {zhuyin(spelling, 1): spelling for spelling in SPELLINGS | HUMS}
