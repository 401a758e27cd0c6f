"""How dictionaries and official lists write a word's other forms, readings and classes."""

import re
import unicodedata
from contextlib import suppress

from webapp.mandarin.hanzi import CHARACTER
from webapp.mandarin.pinyin import read_pinyin
from webapp.mandarin.target import MAX_TEXT_LENGTH
from webapp.messages import InputError

HANZI = CHARACTER.pattern
CHINESE_CLASS = "(?:[名动動形副代量数數介连連助叹嘆]|形容)[词詞]?"
NUMBERING = re.compile(
    r"^\s*(?:\(?\d+[.、)\s,;]|[①-⑳•*-]|[一二三四五六七八九十]+\."
    r"|\([一二三四五六七八九十]+\)(?![点點些下])"
    r"|[一二三四五六七八九十]+、(?=[^、一二三四五六七八九十百千万两]{2,}$))"
    rf"|(?<=[\s,;])\(?\d+[.、)]\s*(?={HANZI})"
)
# Lists number the words that are written alike: 面1, 面².
HOMOGRAPH_NUMBER = re.compile(rf"(?<={HANZI})[1-9¹²³⁴](?=$|[\s(\[|/、,;])")

_NOTE = re.compile(r"[(\[【〔][^()\[\]【】〔〕]*[)\]】〕]")
_BRACKET = re.compile(r"[()\[\]【】〔〕]")
_OTHER_FORMS = re.compile(r"(?<=[^|/])[|/].*")
_SEPARABLE = re.compile(" ?(?://|∥) ?")
_ASCII_MARK = re.compile(r"(?<!\d)[,;:?!]|[,;:?!](?!\d)")
_TONED = re.compile("[a-z\u0308:][0-5]|[\u0304\u0301\u030c\u0306\u0300]", re.IGNORECASE)


def written_forms(cell: str) -> list[str]:
    """The first form in a cell of characters, without what is in brackets and then with it.

    >>> written_forms("有(一)些|有些")
    ['有些', '有一些']
    """
    cell = _SEPARABLE.sub("", NUMBERING.sub("", cell))
    cell = HOMOGRAPH_NUMBER.sub("", cell.strip(" *"))
    forms = (_OTHER_FORMS.sub("", form).strip(" *") for form in _bracket_choices(cell))
    return [_full_width(form) for form in dict.fromkeys(forms) if CHARACTER.search(form)] or [cell]


def said_forms(cell: str) -> list[str]:
    """What a cell of pinyin may mean: its first reading, parted by a bar, a slash or a comma."""
    forms = [_OTHER_FORMS.sub("", form) for form in _bracket_choices(_SEPARABLE.sub(" ", cell))]
    forms += [re.split("[,;、]", form)[0] for form in forms]
    return list(dict.fromkeys(filter(None, map(str.strip, forms)))) or [cell]


def is_toned(text: str) -> bool:
    """Whether it has something like a tone mark or a tone number, as "café" has too."""
    return bool(_TONED.search(unicodedata.normalize("NFD", text)))


def spelling(text: str) -> str:
    """The letters of pinyin, or nothing if the text is not pinyin."""
    with suppress(InputError):
        if len(text) <= MAX_TEXT_LENGTH:
            return "".join(syllable.spelling for syllable in read_pinyin(text, default_tone=1))
    return ""


def _bracket_choices(text: str) -> tuple[str, str]:
    return _NOTE.sub("", text), _BRACKET.sub("", text)


def _full_width(hanzi: str) -> str:
    """Reading a table made all punctuation narrow."""
    return re.sub(
        "(?<=[，；：？！]) ", "", _ASCII_MARK.sub(lambda m: chr(ord(m[0]) + 0xFEE0), hanzi)
    )
