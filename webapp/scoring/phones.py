"""A syllable's spelling as the sounds that the aligner listens for."""

import re
from functools import cache

VOICELESS = ("b", "p", "f", "d", "t", "g", "k", "h", "j", "q", "x", "zh", "ch", "sh", "z", "c", "s")
INITIALS = (*VOICELESS, "m", "n", "l", "r")
RIME_SOUNDS = ("y", "w", "a", "o", "e", "ê", "i", "u", "v", "ï", "-i", "-u", "-n", "-ng", "-r")
PHONES = ("silence", "whisper", *INITIALS, *RIME_SOUNDS)
SILENCE, WHISPER = 0, 1
FIRST_SPEECH = 2
FIRST_VOICED = FIRST_SPEECH + len(VOICELESS)
FIRST_RIME = FIRST_SPEECH + len(INITIALS)

_IRREGULAR_RIMES = {
    "ie": "i ê", "ve": "v ê", "ian": "i ê -n", "van": "v ê -n", "ei": "ê -i", "ui": "u ê -i",
    "iu": "i o -u", "un": "u e -n", "ai": "a -i", "uai": "u a -i", "ao": "a -u", "iao": "i a -u",
    "ou": "o -u", "m": "-n",
}  # fmt: skip


@cache
def phones_of(spelling: str) -> tuple[int, ...]:
    """Indices into `PHONES` for toneless pinyin such as "zhuang" or "dianr"."""
    match = re.fullmatch(r"([zcs]h|[^aeiouvê](?=.*[aeiouvêmn]))?(.+?)(r?)", spelling)
    assert match is not None
    initial, rime, retroflex = match[1] or "", match[2], match[3]
    if initial in ("j", "q", "x", "y") and rime.startswith("u"):
        rime = "v" + rime[1:]
    elif initial == "y" and rime in ("e", "an"):
        rime = "i" + rime
    elif rime == "i" and initial in ("z", "c", "s", "zh", "ch", "sh", "r"):
        rime = "ï"
    regular = [f"-{s}" if s[0] == "n" else s for s in re.findall("ng|[naeiouvêï]", rime)]
    sounds = _IRREGULAR_RIMES[rime].split() if rime in _IRREGULAR_RIMES else regular
    if retroflex:
        sounds = [sound for sound in sounds if sound not in ("-i", "-n", "-ng")] + ["-r"]
    return tuple(PHONES.index(sound) for sound in [initial, *sounds] if sound)
