"""Read words as people type or paste them: characters, pinyin or both, perhaps with meanings."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from webapp.mandarin import hanzi as characters
from webapp.mandarin import lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import NEUTRAL, read_pinyin
from webapp.mandarin.target import MAX_SYLLABLES, MAX_TEXT_LENGTH, Target, parse_target, readings
from webapp.messages import N_, InputError
from webapp.tabular.rows import Problem, Reading, Row, plain
from webapp.tabular.table import Layout, Table, read_table

MAX_WORDS = 5000
MAX_MEANING_LENGTH = 200
MAX_ROW_LENGTH = 600
# A list is read again after each change to it, and once more when it is saved.
REMEMBERED = MAX_WORDS + 1000

TOO_MANY_WORDS = N_("A list can hold %(limit)s words. Put the rest in another list.")

HEADINGS = {
    "hanzi": "汉字 漢字 词语 詞語 生词 生詞 词汇 詞彙 单词 單詞 生字 新词 新詞 字词 字詞 简体 "
    "简体字 词 詞 字 hanzi characters character simplified chinese chinesecharacters mandarin "
    "word words vocabulary term phrase 中文 繁体 繁體 繁體字 traditional",
    "pinyin": "拼音 汉语拼音 漢語拼音 读音 讀音 注音 pinyin pronunciation reading",
    "meaning": "意思 释义 釋義 词义 詞義 含义 翻译 翻譯 解释 解釋 英文 英语 英語 英文释义 "
    "meaning meanings definition translation english gloss",
    "exact": "exact 不变调",
    "number": "序号 序號 编号 編號 no",
    "other": "词性 詞性 例句 备注 備註 partofspeech example notes",
}
_TITLE = re.compile(
    r"第.{1,4}(?:[课課周週章]|单元|單元)(?!.*[āáǎàēéěèīíǐìōóǒòūúǔù])|(?:生词|生詞|词语|詞語|词汇|詞彙)表"
    r"|^[一二三四五六七八九十]、(?:生词|生詞|词语|詞語|句子)$"
    r"|^#|\b(?:lesson|unit|week|chapter|hsk) ?\d|^[ -~]*\b(?:vocabulary|words|list)\b[ -~]*$",
    re.IGNORECASE,
)
# Digits or a capital that open a word, as in 3个 and T恤, belong to it.
_RUN = re.compile(rf"((?:\b\d+|\b[A-Z])?(?:{characters.CHARACTER.pattern})+)")
# As textbooks put it between a word and its English.
_WORD_CLASS = re.compile(
    r"(?<=\S) *[(\[]{0}[)\]]|(?<=[^\s一-鿿,;、]) +{0}(?= +[A-Za-z .,;'()-]+$)".format(
        "(?:[名动動形副代量数數介连連助叹嘆]|形容)[词詞]?"
    )
)
_NUMBERING = re.compile(
    rf"^\s*(?:\(?\d+[.、)\s,;]|[①-⑳•*-]|[一二三四五六七八九十]+\."
    r"|\([一二三四五六七八九十]+\)(?![点點些下])"
    r"|[一二三四五六七八九十]+、(?=[^、一二三四五六七八九十百千万两]{2,}$))"
    rf"|(?<=[\s,;])\(?\d+[.、)]\s*(?={characters.CHARACTER.pattern})"
)
_SEPARATOR = re.compile("[\t,;、|/]")
_TOKEN = re.compile(r"[^\s,;、|/()\[\]:=\"“”]+(?:(?<=[lnLN][uU]):[^\s,;、|/()\[\]]*)?")
_TONED = re.compile("[a-z\u0308:][0-5]|[\u0304\u0301\u030c\u0306\u0300]", re.IGNORECASE)
_EDGES = ' \t,;、。|/:=-–—"“”.!?'
_YES = frozenset(["yes", "y", "x", "true", "1", "是"])


class WordEntry(NamedTuple):
    """A word with a reading in numbered pinyin. `hanzi` is empty if only pinyin was given."""

    hanzi: str
    pinyin: str
    meaning: str
    exact: bool = False


class _Piece(NamedTuple):
    """What was written for one word. Columns fill `pinyin` and `meaning`; running text, `rest`."""

    hanzi: str
    rest: str = ""
    pinyin: str = ""
    meaning: str = ""
    exact: bool = False


def read_words(text: str) -> Reading[WordEntry]:
    """Each word, in its commonest reading unless the text gives one."""
    table = read_table(text, Layout(HEADINGS, _TITLE, wary=True))
    located = ((row.line, piece) for row in table.rows for piece in _pieces(table, row))
    pieces = list(islice(located, MAX_WORDS + 1))
    if len(pieces) > MAX_WORDS:
        raise InputError(TOO_MANY_WORDS, limit=MAX_WORDS)
    reading: Reading[WordEntry] = Reading(headings=table.headings)
    for line, piece in pieces:
        try:
            reading.found.append((line, _entry(piece)))
        except InputError as error:
            typed = "\t".join(filter(None, [piece.hanzi, piece.rest, piece.pinyin, piece.meaning]))
            reading.problems.append(Problem(line, typed, error))
    return reading


def with_reading(hanzi: str, pinyin: str) -> Target:
    """The characters in the reading given for them, whatever the dictionary's is."""
    if hanzi and characters.CHARACTER.search(pinyin):
        raise InputError(N_("“%(text)s” is where the pinyin should be."), text=pinyin[:20])
    return parse_target(pinyin, hanzi=hanzi)


def dictionary_meaning(hanzi: str, pinyin: str) -> str:
    """A few words of English, if the dictionary has the word in this reading."""
    return lexicon.meaning(Word(characters.simplified(hanzi), pinyin)) if hanzi else ""


def tidy_meaning(typed: str) -> str:
    """A meaning on one line."""
    meaning = " ".join(plain(typed).split())
    if len(meaning) > MAX_MEANING_LENGTH:
        raise InputError(N_("A meaning can have %(limit)s characters."), limit=MAX_MEANING_LENGTH)
    return meaning


def _pieces(table: Table, row: Row) -> Iterator[_Piece]:
    if table.columns.keys() & {"hanzi", "pinyin"}:
        yield from _under_headings(table, row)
    elif piece := _by_content(row):
        yield piece
    else:
        yield from _in_running_text(row.text)


def _under_headings(table: Table, row: Row) -> Iterator[_Piece]:
    hanzi, pinyin, meaning, exact = (
        table.cell(row, name) for name in ("hanzi", "pinyin", "meaning", "exact")
    )
    if table.columns.get("meaning") == table.width - 1:
        # Someone who types the columns does not quote a meaning that has commas.
        meaning = ", ".join(filter(None, row.cells[table.columns["meaning"] :]))
    piece = _Piece(hanzi, "", pinyin, meaning, exact.casefold() in _YES)
    if not (hanzi or pinyin):
        yield piece._replace(meaning=" ".join(row.filled))
    elif pinyin:
        yield piece._replace(hanzi=_NUMBERING.sub("", hanzi).strip(" *"))
    elif "、" in hanzi or not characters.CHARACTER.match(hanzi[-1]):
        yield from (piece._replace(hanzi=p.hanzi, rest=p.rest) for p in _in_running_text(hanzi))
    else:
        yield piece


def _by_content(row: Row) -> _Piece | None:
    """A row with one cell of pinyin is one word, so its meaning may be in Chinese too."""
    cells = [cell for cell in row.filled if not re.fullmatch(r"\d+\.?", cell)]
    pinyin = [cell for cell in cells if _is_pinyin(cell)]
    if len(pinyin) != 1 or len(cells) < 2:
        return None
    cells.remove(pinyin[0])
    hanzi = next(filter(characters.CHARACTER.search, cells), "")
    if _is_toned(hanzi) or (not hanzi and any(map(_spellings, cells))):
        return None
    simple = characters.simplified(hanzi)
    others = [cell for cell in cells if characters.simplified(cell) != simple]
    return _Piece(_NUMBERING.sub("", hanzi).strip(" *"), "", pinyin[0], ", ".join(others))


def _in_running_text(text: str) -> Iterator[_Piece]:
    """Each run of characters is a word; pinyin alone is parted by commas."""
    line = _NUMBERING.sub(" ", _WORD_CLASS.sub(" ", text))
    before, *parts = _RUN.split(line)
    if not parts:
        cells = (cell.strip(_EDGES) for cell in _SEPARATOR.split(line))
        yield from (_Piece("", cell) for cell in cells if cell)
        return
    runs, afters = parts[::2], parts[1::2]
    # The line's first word shows which side the pinyin is on.
    if any(map(str.isalnum, before)):
        rests = [before, *afters[:-1]]
        rests[-1] += f" {afters[-1]}"
    else:
        rests = afters
    for run, rest in zip(runs, rests, strict=True):
        yield _Piece(run, rest.strip(_EDGES) if any(map(str.isalnum, rest)) else "")


@lru_cache(REMEMBERED)
def _entry(piece: _Piece) -> WordEntry:
    if len(piece.hanzi + piece.rest + piece.pinyin + piece.meaning) > MAX_ROW_LENGTH:
        raise InputError(N_("That is too long. Type a word or a short phrase."))
    meaning = piece.meaning
    if not (piece.hanzi or piece.pinyin or piece.rest):
        raise InputError(N_("This row has no word."))
    if not piece.hanzi:
        target = parse_target(piece.pinyin or piece.rest)
    elif piece.pinyin:
        given = piece.pinyin.split("/")[0]  # The first of "shéi/shuí".
        target = _without_tones(piece.hanzi, given) or with_reading(piece.hanzi, given)
    else:
        target, rest = _reading(piece.hanzi, piece.rest)
        meaning = meaning or rest
    meaning = tidy_meaning(meaning) or dictionary_meaning(target.hanzi, target.pinyin)
    return WordEntry(target.hanzi, target.pinyin, meaning, piece.exact)


def _reading(hanzi: str, rest: str) -> tuple[Target, str]:
    """The target, and what is left of `rest` without its pinyin, wherever that stands."""
    tokens = list(_TOKEN.finditer(rest))
    start = next((at for at, token in enumerate(tokens) if _is_toned(token[0])), None)
    if start is None:
        for token in tokens[: min(len(hanzi), MAX_SYLLABLES)]:
            if target := _without_tones(hanzi, rest[: token.end()]):
                return target, rest[token.end() :].lstrip(_EDGES + ")]")
        return parse_target(hanzi), rest
    tokens = tokens[start:][: min(len(hanzi), MAX_SYLLABLES) + 1]
    before = rest[: tokens[0].start()].rstrip(_EDGES + "([")
    for count in range(len(tokens), 0, -1):
        with suppress(InputError):
            target = parse_target(" ".join(token[0] for token in tokens[:count]), hanzi=hanzi)
            return target, f"{before} {rest[tokens[count - 1].end() :].lstrip(_EDGES + ')]')}"
    if before or not _is_toned(tokens[0][0].replace("é", "e")):
        return parse_target(hanzi), rest  # "An mp3 player" and "café" are meanings.
    # Pinyin that does not fit the characters is a mistake to name.
    return parse_target(_SEPARATOR.split(rest)[0].strip("()[]"), hanzi=hanzi), ""


def _without_tones(hanzi: str, pinyin: str) -> Target | None:
    """The reading that toneless pinyin spells. For a lone syllable, no tone means neutral."""
    spelt = "" if _is_toned(pinyin) else _spellings(pinyin)
    fits = [
        target
        for target in (readings(hanzi) if spelt else [])
        if "".join(syllable.spelling for syllable in target.syllables) == spelt
    ]
    return min(fits, key=lambda target: target.syllables[0].tone != NEUTRAL, default=None)


def _spellings(text: str) -> str:
    """The letters of pinyin, or nothing if the text is not pinyin."""
    with suppress(InputError):
        if len(text) <= MAX_TEXT_LENGTH:
            return "".join(syllable.spelling for syllable in read_pinyin(text, default_tone=1))
    return ""


def _is_pinyin(cell: str) -> bool:
    """Whether it is meant as pinyin, even if mistyped. "Café" is not."""
    if characters.CHARACTER.search(cell) or not _is_toned(cell):
        return False
    first = cell.split()[0]
    if not _is_toned(first.replace("é", "e")):
        with suppress(InputError):
            return len(cell) <= MAX_TEXT_LENGTH and bool(read_pinyin(cell))
        return False
    return first == cell or bool(_spellings(cell))


def _is_toned(text: str) -> bool:
    return bool(_TONED.search(unicodedata.normalize("NFD", text)))
