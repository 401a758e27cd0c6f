"""Write syllables in zhuyin (bopomofo)."""

import re

from webapp.mandarin.pinyin import NEUTRAL, without_erhua

_SOUNDS = "b p m f d t n l g k h j q x zh ch sh r z c s a o e ê ai ei ao ou an en ang eng er i u v"
# Unicode has the symbols in this order, from ㄅ to ㄩ.
_SYMBOLS = {sound: chr(ord("ㄅ") + i) for i, sound in enumerate(_SOUNDS.split())}
_SOUND = re.compile("|".join(sorted(_SYMBOLS, key=len, reverse=True)))
# Pinyin's spelling conventions, undone in this order.
_RESPELLINGS = (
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


def zhuyin(spelling: str, tone: int) -> str:
    """One syllable: ("dianr", 3) gives "ㄉㄧㄢˇㄦ". The neutral tone's dot goes first."""
    sounds = without_erhua(spelling)
    erhua = "ㄦ" if sounds != spelling else ""
    for pattern, replacement in _RESPELLINGS:
        sounds = re.sub(pattern, replacement, sounds)
    symbols = "".join(_SYMBOLS[sound] for sound in _SOUND.findall(sounds))
    return f"˙{symbols}{erhua}" if tone == NEUTRAL else f"{symbols}{_TONE_MARKS[tone]}{erhua}"
