"""Which word each imported file holds, from its name or from a list."""

import re
import unicodedata
from contextlib import suppress
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

from webapp.features.clinic.tables import Elicitation
from webapp.mandarin.hanzi import CHARACTER
from webapp.mandarin.pinyin import read_pinyin
from webapp.mandarin.target import Target, parse_target, readings
from webapp.messages import N_, InputError
from webapp.tabular.rows import Row, plain, read_rows
from webapp.tabular.table import Layout, Table, read_table

HEADINGS = {
    "file": "file filename path filepath recording audio "
    "文件 文件名 文件名称 录音 录音文件 路径 檔案 檔名",
    "pinyin": "pinyin syllable reading 拼音 音节 音節 读音 讀音",
    "word": "hanzi characters character word target 汉字 漢字 词语 詞語 目标词 词 字",
    "tone": "tone 声调 聲調",
    "elicitation": "elicitation elicited mode 诱发方式 方式",
}
ELICITATIONS: dict[str, Elicitation] = {
    **dict.fromkeys(["named", "naming", "命名", "看图命名"], "named"),
    **dict.fromkeys(["imitated", "imitation", "repeated", "模仿", "跟读"], "imitated"),
}
MOST_PIECES_IN_NAME = 12
_NO_TITLE = re.compile("(?!)")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{1,3}$|\.3gp$", re.IGNORECASE)
_NOT_A_RECORDING = re.compile(r"^\._|\.(textgrid|txt|lab)$", re.IGNORECASE)
_PIECE = re.compile(rf"(?:{CHARACTER.pattern})+|(?:(?!{CHARACTER.pattern})[^\W_]|[ :])+")
_LONE_TONE = re.compile(r"(?<=[a-zü])[ _-](?:tone|t)?[ _-]?([1-4])(?!\d)")
_NUMBERED = re.compile(r"(?:[a-zü:]+[0-5])+")
_TONE_MARK = re.compile("[\u0304\u0301\u030c\u0300]")

NO_WORD = N_("The name has no word with its tone, such as ma3, mǎ or 马.")
SEVERAL_WORDS = N_("The name could be any of %(words)s. Rename the file, or use a list.")


class Label(NamedTuple):
    """What a file holds. Without an `elicitation` it takes the one chosen for the whole import."""

    target: Target
    elicitation: Elicitation | None = None


Labels = list[Label | InputError]


def from_names(names: list[str]) -> Labels:
    """A label or an error for each name. What all the names share names the child, not a word."""
    found = [_words_in(name) for name in names]
    distinct = {frozenset(words) for words in found if words}
    shared = frozenset.intersection(*distinct) if len(distinct) > 1 else frozenset()
    return [_one_label([word for word in words if word not in shared]) for words in found]


def from_list(names: list[str], text: str) -> tuple[Labels, list[str]]:
    """A label or an error for each name, and the listed files that are not among the names."""
    keys = [_key(name) for name in names]
    table = read_table(_with_tabs(text, set(keys)), Layout(HEADINGS, _NO_TITLE))
    if not table.columns:
        table = _without_header(table, set(keys))
    if "file" not in table.columns or not table.columns.keys() & {"pinyin", "word"}:
        raise InputError(N_("The list needs a column headed “file”, and one “pinyin” or “word”."))
    rows: dict[str, list[Row]] = {}
    for row in table.rows:
        rows.setdefault(_key(table.cell(row, "file")), []).append(row)
    absent = [table.cell(each[0], "file") for key, each in rows.items() if key and key not in keys]
    return [_listed(table, rows.get(key, []), keys.count(key)) for key in keys], absent


def _with_tabs(text: str, keys: set[str]) -> str:
    """A list with only spaces between its cells, as one with tabs. A file's name stays whole."""
    if any(len(row.filled) > 1 for row in read_rows(text)):
        return text
    return "\n".join("\t".join(_cells(plain(line).split(), keys)) for line in text.splitlines())


def _cells(pieces: list[str], keys: set[str]) -> list[str]:
    """The longest run at either end that names a file is one cell, and so is a word's pinyin."""
    for count in range(min(len(pieces) - 1, MOST_PIECES_IN_NAME), 0, -1):
        if _key(name := " ".join(pieces[:count])) in keys:
            return [name, *_joined(pieces[count:])]
        if _key(name := " ".join(pieces[-count:])) in keys:
            return [*_joined(pieces[:-count]), name]
    return pieces


def _joined(pieces: list[str]) -> list[str]:
    runs = groupby(pieces, lambda piece: _is_pinyin(piece.casefold()))
    return [cell for is_pinyin, run in runs for cell in ([" ".join(run)] if is_pinyin else run)]


def _without_header(table: Table, keys: set[str]) -> Table:
    """Each row has a file's name, first or last, and the rest of it is the word."""
    first, last = (sum(_key(row.filled[at]) in keys for row in table.rows) for at in (0, -1))
    name, word = (0, slice(1, None)) if first >= last else (-1, slice(-1))
    rows = [
        row._replace(cells=[row.filled[name], " ".join(row.filled[word])]) for row in table.rows
    ]
    return table._replace(rows=rows, columns={"file": 0, "word": 1})


def _key(path: str) -> str:
    """A spreadsheet turns the name 001 into 1."""
    stem = _stem(path)
    return stem.lstrip("0") or "0" if stem.isdigit() else stem


def _stem(path: str) -> str:
    """A list may give folders or leave out extensions, and a Mac spells accents its own way."""
    name = PureWindowsPath(unicodedata.normalize("NFKC", plain(path))).name
    return " ".join(_EXTENSION.sub("", name).casefold().split())


def _listed(table: Table, rows: list[Row], files: int) -> Label | InputError:
    if not rows:
        return InputError(N_("It is not in the list."))
    if files > 1:
        return InputError(N_("Another file has the same name, so the list cannot tell them apart."))
    try:
        labels = {_row_label(table, row) for row in rows}
    except InputError as error:
        return error
    if len(labels) > 1:
        lines = ", ".join(str(row.line) for row in rows)
        return InputError(N_("Lines %(lines)s of the list disagree about it."), lines=lines)
    return labels.pop()


def _row_label(table: Table, row: Row) -> Label:
    pinyin, word, tone, how = (
        table.cell(row, name) for name in ("pinyin", "word", "tone", "elicitation")
    )
    if how and how.casefold() not in ELICITATIONS:
        raise InputError(N_("“%(text)s” should be “named” or “imitated”."), text=how)
    hanzi = word if pinyin and CHARACTER.search(word) else ""
    text, tone = pinyin or word, re.sub(r"[.,]0+$", "", tone)
    if tone and text.replace("ü", "v").isascii() and text.isalpha():
        text += tone
    target = parse_target(text, hanzi=hanzi)
    if tone and re.sub(r"\D", "", tone) != "".join(str(s.tone) for s in target.syllables):
        raise InputError(N_("“%(word)s” does not have the tone “%(tone)s”."), word=text, tone=tone)
    return Label(target, ELICITATIONS.get(how.casefold()))


def _words_in(name: str) -> list[str]:
    """Toned pinyin and runs of characters. "ma_3" and "ma-t3" are read as "ma3"."""
    if _NOT_A_RECORDING.search(name):
        return []
    stem = _stem(name)
    pieces = _pieces(stem)
    joined = [piece for piece in _pieces(_LONE_TONE.sub(r"\1", stem)) if piece not in pieces]
    words = [piece for piece in pieces if CHARACTER.match(piece) or _is_pinyin(piece)]
    return list(dict.fromkeys([*words, *filter(_is_pinyin, joined)]))


def _pieces(stem: str) -> list[str]:
    return [piece.lstrip("0123456789") for run in _PIECE.findall(stem) for piece in run.split()]


def _is_pinyin(piece: str) -> bool:
    """With numbers, every syllable must have one: "take2" is not ta ke2."""
    with suppress(InputError):
        if _NUMBERED.fullmatch(piece):
            return len(read_pinyin(piece)) == sum(map(str.isdigit, piece))
        return bool(_TONE_MARK.search(unicodedata.normalize("NFD", piece)) and read_pinyin(piece))
    return False


def _one_label(words: list[str]) -> Label | InputError:
    try:
        match sorted(words, key=lambda word: bool(CHARACTER.match(word))):
            case []:
                return InputError(NO_WORD)
            case [word]:
                return Label(parse_target(word))
            case [pinyin, hanzi] if CHARACTER.match(hanzi):
                for target in readings(hanzi):
                    if target.pinyin == parse_target(pinyin).pinyin:
                        return Label(target)
    except InputError as error:
        return error
    return InputError(SEVERAL_WORDS, words=", ".join(words))
