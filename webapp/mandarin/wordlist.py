"""Read words as people type or paste them: characters, pinyin or both, perhaps with meanings."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from webapp.mandarin import hanzi as characters
from webapp.mandarin import lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.target import MAX_SYLLABLES, Target, parse_target
from webapp.messages import N_, InputError

MAX_MEANING_LENGTH = 200

# Digits that open a word, as in 3个, belong to it.
_RUN = re.compile(rf"((?:\b\d+)?(?:{characters.CHARACTER.pattern})+)")
_NUMBERING = re.compile(
    rf"^\s*(?:\(?\d+[.、)\s]|[①-⑳•*-])|(?<=\s)\(?\d+[.、)]\s*(?={characters.CHARACTER.pattern})"
)
_SEPARATOR = re.compile("[\t,;、|/]")
_TOKEN = re.compile(r"[^\s,;、|/()\[\]:=\"“”]+")
_TONED = re.compile("[a-z\u0308:][0-5]|[\u0304\u0301\u030c\u0306\u0300]", re.IGNORECASE)
_EDGES = ' \t,;、。|/:=-–—"“”.!?'


class Entry(NamedTuple):
    """A word with a reading in numbered pinyin. `hanzi` is empty if only pinyin was given."""

    hanzi: str
    pinyin: str
    meaning: str


class Piece(NamedTuple):
    """What was written for one word: its characters, and the other text beside them."""

    line: int
    hanzi: str
    rest: str

    @property
    def text(self) -> str:
        """The piece on a line of its own."""
        return f"{self.hanzi} {self.rest}".strip()


def pieces(text: str) -> Iterator[Piece]:
    """Divide text into words. Each run of characters is one; pinyin alone is parted by commas."""
    for number, typed in enumerate(text.splitlines(), 1):
        line = _NUMBERING.sub(" ", "".join(map(_plain, typed)))
        before, *parts = _RUN.split(line)
        if not parts:
            cells = (cell.strip(_EDGES) for cell in _SEPARATOR.split(line))
            yield from (Piece(number, "", cell) for cell in cells if cell)
            continue
        runs, afters = parts[::2], parts[1::2]
        # The line's first word shows which side the pinyin is on.
        if any(map(str.isalnum, before)):
            rests = [before, *afters[:-1]]
            rests[-1] += f" {afters[-1]}"
        else:
            rests = afters
        for run, rest in zip(runs, rests, strict=True):
            yield Piece(number, run, rest.strip(_EDGES) if any(map(str.isalnum, rest)) else "")


def entry(piece: Piece) -> Entry:
    """The word in a piece, in its commonest reading unless the piece gives one."""
    if not piece.hanzi:
        return Entry("", parse_target(piece.rest).pinyin, "")
    target, meaning = _reading(piece.hanzi, piece.rest)
    meaning = tidy_meaning(meaning) or dictionary_meaning(target.hanzi, target.pinyin)
    return Entry(target.hanzi, target.pinyin, meaning)


def dictionary_meaning(hanzi: str, pinyin: str) -> str:
    """A few words of English, if the dictionary has the word in this reading."""
    return lexicon.meaning(Word(characters.simplified(hanzi), pinyin)) if hanzi else ""


def tidy_meaning(typed: str) -> str:
    """A meaning on one line."""
    meaning = " ".join("".join(map(_plain, typed)).split())
    if len(meaning) > MAX_MEANING_LENGTH:
        raise InputError(N_("A meaning can have %(limit)s characters."), limit=MAX_MEANING_LENGTH)
    return meaning


def _plain(character: str) -> str:
    """Full-width forms as ordinary ones, and nothing for what cannot be seen."""
    if "！" <= character <= "～":
        return unicodedata.normalize("NFKC", character)
    if character.isspace():
        return "\t" if character == "\t" else " "
    return "" if unicodedata.category(character) in ("Cc", "Cf", "Cs") else character


def _reading(hanzi: str, rest: str) -> tuple[Target, str]:
    """The target, and what is left of `rest` without its pinyin, wherever that stands."""
    tokens = list(_TOKEN.finditer(rest))
    start = next((at for at, token in enumerate(tokens) if _is_toned(token[0])), None)
    if start is None:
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


def _is_toned(text: str) -> bool:
    return bool(_TONED.search(unicodedata.normalize("NFD", text)))
