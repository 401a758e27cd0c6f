"""Divide text into phrases and words.

jieba's word frequencies choose the division, so that a rare word does not beat two common ones.
OpenCC gives it simplified characters to work on. Both load when characters are first met.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from webapp.mandarin import cedict, latin, lexicon
from webapp.mandarin.pinyin import NEUTRAL, is_filler, is_pause
from webapp.mandarin.syllable import Join
from webapp.messages import N_, InputError

if TYPE_CHECKING:
    from opencc import OpenCC

CHARACTER = re.compile("[〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af\u2f00-\u2fd5]")
FOREIGN = "\ufffc"  # Holds the place of each syllable of a Latin name.
NUMERALS = frozenset("〇零一二两三四五六七八九十百千万亿几半")
DIRECTIONS = frozenset(way + end for way in "上下进出回过起" for end in "来去") - {"起去"}

_PIECE = re.compile(f"{CHARACTER.pattern}|{latin.WORD.pattern}|.", re.DOTALL)
_TAIWANESE = str.maketrans("妳牠", "你它")
_LONGEST_WORD = 8
_EASY_LEVEL = 3
_POINTERS = frozenset("这那哪每")
# jieba's tags, by their first letter, as the official HSK list names the classes.
_CLASSES = {"v": "V", "n": "N", "s": "N", "t": "N", "a": "Adj", "z": "Adj", "d": "Adv", "q": "M"}


class Token(NamedTuple):
    """A word in simplified characters, and what was typed for each of them."""

    simple: str
    typed: tuple[str, ...]

    @property
    def is_foreign(self) -> bool:
        """Whether it is a Latin name."""
        return self.simple[0] == FOREIGN


@lru_cache(64)  # Reading one target divides it several times.
def phrases(text: str) -> tuple[tuple[Token, ...], ...]:
    """The words of each run between punctuation marks. Numbers must be written out already."""
    kept = [piece for piece in _PIECE.findall(text) if _is_kept(piece)]
    runs = (list(run) for pause, run in groupby(kept, is_pause) if not pause)
    return tuple(tuple(_tokens(run)) for run in runs)


def simplified(run: str) -> str:
    """A run of characters in simplified ones, one for one."""
    converted = _converter().convert(run).translate(_TAIWANESE)
    return "".join(
        typed if _is_already_simple(run, i) else simple
        for i, (typed, simple) in enumerate(zip(run, converted, strict=True))
    )


@lru_cache(cedict.REMEMBERED_WORDS)
def word_classes(word: str) -> frozenset[str]:
    """What a word can be: V, N, Adj, Adv, M (a measure word), Num, Pron, Prep and so on."""
    import rjieba

    if set(word) <= NUMERALS:
        return frozenset({"Num"})
    if word in ("了", "着", "得"):  # Verbs too, but seldom.
        return frozenset({"Aux"})
    if official := lexicon.classes(word):
        return frozenset(official)
    tags = rjieba.tag(word, False)
    return frozenset({_CLASSES.get(tags[-1][1][0], "")} - {""})


def joins_within(characters: Sequence[str]) -> list[Join]:
    """The joins between one word's syllables, given as simplified characters."""
    if len(characters) == 3:
        first, last = (_cost("".join(characters[i : i + 2])) or 2 for i in (0, 1))
        return [Join.TIGHT if a < b else Join.LOOSE for a, b in ((first, last), (last, first))]
    if len(characters) in (2, 4):
        return [Join.TIGHT, Join.LOOSE, Join.TIGHT][: len(characters) - 1]
    return [
        Join.TIGHT if _cost("".join(characters[i : i + 2])) else Join.LOOSE
        for i in range(len(characters) - 1)
    ]


def _is_kept(piece: str) -> bool:
    if CHARACTER.match(piece) or is_pause(piece):
        return True
    if all(is_filler(c) or unicodedata.category(c) == "Mn" for c in piece):
        return False
    if not latin.WORD.match(piece):
        raise InputError(N_("“%(character)s” is not a Chinese character."), character=piece)
    if not latin.is_name(piece):
        raise InputError(N_("Type all of it in characters, or all of it in pinyin."))
    return True


def _tokens(pieces: list[str]) -> Iterator[Token]:
    for is_chinese, group in groupby(pieces, lambda piece: bool(CHARACTER.match(piece))):
        if is_chinese:
            typed = "".join(group)
            for word in _words(simplified(typed)):
                yield Token(word, tuple(typed[: len(word)]))
                typed = typed[len(word) :]
        else:
            yield from (Token(FOREIGN * len(p), tuple(p)) for p in map(latin.parts, group))


def _words(run: str) -> list[str]:
    """jieba's division, in words that the lexicon can read."""
    import rjieba

    # A word from one of our lists is being practised as a word, whatever else it could be.
    if run in lexicon.listed():
        return [run]
    words: list[str] = []
    for token in rjieba.cut(run, False):
        counted = bool(words) and (words[-1][-1] in NUMERALS or words[-1] in _POINTERS)
        if token.startswith("个") and counted:  # 两个人 has no 个人.
            words += ["个", *_dictionary_words(token[1:])]
        else:
            words += _dictionary_words(token)
    return _rejoined(words)


def _dictionary_words(token: str) -> list[str]:
    """A token as the fewest words: jieba also knows runs such as 今天天气 and 太贵."""
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(token) + 1):
        options = [
            (best[start][0] + cost, [*best[start][1], token[start:end]])
            for start in range(max(0, end - _LONGEST_WORD), end)
            if (cost := _cost(token[start:end])) is not None
        ]
        if set(token[:end]) <= NUMERALS:  # Of equal divisions, 三十|五 and not 三|十五.
            options.reverse()
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def _rejoined(words: list[str]) -> list[str]:
    """With doubled verbs, plurals, directions and the listed words that jieba lacks made whole."""
    import rjieba

    whole: list[str] = []
    for word in words:
        both = whole[-1] + word if whole else ""
        is_doubled = both == word * 2 and len(word) == 1 and "V" in word_classes(word)
        is_missing = _cost(both) == 1 and not rjieba.has_word(both)
        if is_missing or (is_doubled and word not in "是在有") or (both and word == "们"):
            whole[-1] = both
        elif len(word) == 1 and len(both) <= 3 and _ends_in_direction(both):
            whole[-1:] = filter(None, [both[:-2], both[-2:]])  # 先|进去, not 先进|去
        elif len(word) == 2 and len(both) == 4 and _splits_easy_word(both):
            whole[-1:] = both[0], both[1:3], both[3]
        else:
            whole.append(word)
    return whole


def _splits_easy_word(text: str) -> bool:
    """Whether two rare words lie over three easy ones, as 看中|文书 does over 看|中文|书."""
    easy, rare = (text[0], text[1:3], text[3]), (text[:2], text[2:])
    return all(map(_is_easy, easy)) and not any(map(_is_easy, rare))


def _ends_in_direction(text: str) -> bool:
    """认出来 and 先进去 do. 晚上去 does not."""
    follows_verb = len(text) == 3 and "V" in word_classes(text[0])
    return text[-2:] in DIRECTIONS and (follows_verb or text[-2] == "进")


def _cost(text: str) -> float | None:
    """What taking this as a word costs a division, or None if it is no word."""
    found = lexicon.look_up(text)
    if len(text) > 1 and (not found or _hides_common_words(found[0])):
        return None
    if text in lexicon.listed():
        return 1
    return None if len(text) == 4 and _is_two_words(found[0]) else 1.4


def _is_two_words(word: lexicon.Word) -> bool:
    """Whether a dictionary's phrase is only two listed words in a row, as 生日快乐 is."""
    halves = (lexicon.listed().get(half) for half in (word.simplified[:2], word.simplified[2:]))
    return " ".join(rows[0].reading if rows else "" for rows in halves) == word.reading


def _hides_common_words(word: lexicon.Word) -> bool:
    """Whether a rare word is written like two easy ones, as 到了 dàoliǎo and 都会 dūhuì are."""
    first, rest = word.simplified[0], word.simplified[1:]
    if _is_easy(word.simplified) or not (_is_easy(first) and _is_easy(rest)):
        return False
    return first == "都" or (rest in "了的着" and word.tones[-1] != NEUTRAL and first != "不")


def _is_easy(word: str) -> bool:
    return (lexicon.level(word) or _EASY_LEVEL + 1) <= _EASY_LEVEL


def _is_already_simple(run: str, i: int) -> bool:
    """OpenCC takes all text as traditional, and would turn 么, 坏 and 著 into 幺, 坯 and 着."""
    if run[i] != "著":
        return run[i] in _listed_characters()
    pairs = (pair for pair in (run[max(i - 1, 0) : i + 1], run[i : i + 2]) if len(pair) == 2)
    return any("著" in entry.simplified for pair in pairs for entry in cedict.entries(pair))


@cache
def _listed_characters() -> frozenset[str]:
    return frozenset("".join(lexicon.listed()))


@cache
def _converter() -> OpenCC:
    from opencc import OpenCC

    return OpenCC("tw2s")
