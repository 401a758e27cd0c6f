"""Latin names and letters among characters (T恤, 我叫David), and syllables to stand in for them.

They have no tones to judge. The stand-ins only hold their place, for the aligner and the voice.
"""

import re
import unicodedata
from contextlib import suppress
from difflib import get_close_matches

from webapp.mandarin.pinyin import SPELLINGS, read_pinyin
from webapp.messages import InputError

LETTERS = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f"
WORD = re.compile(f"[{LETTERS}]+")

_LETTER_NAMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxyz",
        "ei bi xi di yi fu ji chi ai zhei kei le mu en ou pi qiu a si ti you wei da ke wai zei".split(),  # noqa: E501, SIM905
        strict=True,
    )
)
_LONGEST_INITIALS = 4  # Capitals up to this many are said one by one: NBA, KTV.
_PART = re.compile(r"[^aeiouy]*[aeiouy]+(?:[^aeiouy]*e?s?$|[^aeiouy](?=[^aeiouyhlr]))?", re.I)
_SOUND_ALIKES = (("ph", "f"), ("th", "s"), ("c(?!h)|q", "k"), ("v", "w"), ("(?<=.)y|ee", "i"))


def is_name(word: str, *, number: str = "") -> bool:
    """Whether letters among characters are a name, and not pinyin. `number` follows them."""
    if word.isascii() and word.isupper():
        return True
    if number and re.search("[aeiouvü]", word):
        return False
    with suppress(InputError):
        read_pinyin(word, default_tone=1)
        return word.isascii() and word[0].isupper()
    # Mistyped pinyin keeps its tone marks. Of those, only the acute is common in names.
    return not re.search("[\u0304\u030c\u0306\u0300]", unicodedata.normalize("NFD", word))


def parts(name: str) -> list[str]:
    """A name in pieces of about a syllable: "David" gives "Da" and "vid"."""
    if name.isupper() and len(name) <= _LONGEST_INITIALS:
        return list(name)
    plain = "".join(map(_unaccented, name))
    ends = [part.end() for part in _PART.finditer(plain)]
    if not ends:
        return list(name)
    return [name[a:b] for a, b in zip([0, *ends[:-1]], [*ends[:-1], len(name)], strict=True)]


def stand_in(part: str) -> str:
    """The Mandarin syllable that is nearest to a piece of a name, in numbered pinyin."""
    sounds = "".join(map(_unaccented, part)).lower()
    if sounds in _LETTER_NAMES:
        return f"{_LETTER_NAMES[sounds]}1"
    for pattern, replacement in _SOUND_ALIKES:
        sounds = re.sub(pattern, replacement, sounds)
    alike = [spelling for spelling in SPELLINGS if spelling[0] == sounds[0]] or SPELLINGS
    return f"{get_close_matches(sounds, alike, n=1, cutoff=0)[0]}1"


def _unaccented(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
