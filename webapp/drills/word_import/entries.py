"""From what was written for one word to its characters, reading and meaning."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from webapp.drills.word_import.notation import HANZI, is_toned, said_forms, spelling, written_forms
from webapp.mandarin import hanzi as characters
from webapp.mandarin import lexicon
from webapp.mandarin.lexicon import Word
from webapp.mandarin.pinyin import NEUTRAL, read_pinyin, without_erhua
from webapp.mandarin.target import MAX_SYLLABLES, MAX_TEXT_LENGTH, Target, parse_target, readings
from webapp.messages import N_, InputError
from webapp.tabular.rows import plain

MAX_WORDS = 5000
MAX_MEANING_LENGTH = 200
MAX_SPEAKER_LENGTH = 20
MAX_NUMBERS = 6  # In one line: enough for a date and a time.
# A list is read again after each change to it, and once more when it is saved.
REMEMBERED = MAX_WORDS + 1000
HALF = 0.5  # Of a column's cells, and the `pinyin_likeness` that makes pinyin.

EDGES = ' \t,;、。|/:=-–—"“”.!?'
SEPARATOR = re.compile("[\t,;、|/]")

_TOKEN = re.compile(r"[^\s,;、|/()\[\]:=\"“”]+(?:(?<=[lnLN][uU]):[^\s,;、|/()\[\]]*)?")
_NUMBER = re.compile(rf"({HANZI}?)(\d+)(?=({HANZI}?))")
_TONELESS_ER = re.compile(r"(?<=\w)[ '’]?er[05]?\b", re.IGNORECASE)


class WordEntry(NamedTuple):
    """A word with a reading in numbered pinyin. `hanzi` is empty if only pinyin was given.

    A line of a dialogue has a `speaker`.
    """

    hanzi: str
    pinyin: str
    meaning: str
    exact: bool = False
    speaker: str = ""


class Piece(NamedTuple):
    """What was written for one word. Columns fill `pinyin` and `meaning`; running text, `rest`."""

    hanzi: str
    rest: str = ""
    pinyin: str = ""
    meaning: str = ""
    exact: bool = False
    speaker: str = ""

    @property
    def typed(self) -> str:
        """As a line of its own, to be mended."""
        cells = "\t".join(filter(None, [self.hanzi, self.rest, self.pinyin, self.meaning]))
        return f"{self.speaker}:\t{cells}" if self.speaker else cells


@lru_cache(REMEMBERED)
def entry_of(piece: Piece) -> WordEntry:
    """Raises `InputError` with the cause if it cannot be read."""
    if not (piece.hanzi or piece.pinyin or piece.rest):
        raise InputError(N_("This row has no word."))
    if len(piece.hanzi) > MAX_TEXT_LENGTH or len(piece.pinyin) > MAX_TEXT_LENGTH:
        raise InputError(N_("That is too long. Type a word or a short phrase."))
    meaning = piece.meaning
    if not piece.hanzi:
        target = parse_target(said_forms(piece.pinyin)[0] if piece.pinyin else piece.rest)
    elif piece.pinyin:
        target = _paired(piece.hanzi, piece.pinyin)
    else:
        target, rest = _reading(written_forms(piece.hanzi)[0], piece.rest[: 2 * MAX_TEXT_LENGTH])
        meaning = meaning or rest
    meaning = _shortened(meaning) or dictionary_meaning(target.hanzi, target.pinyin)
    speaker = piece.speaker[:MAX_SPEAKER_LENGTH]
    return WordEntry(target.hanzi, target.pinyin, meaning, piece.exact, speaker)


def _paired(hanzi: str, pinyin: str) -> Target:
    """The first form in a cell of characters, in the first of a cell's readings that fits it."""
    errors = []
    for written, said in product(written_forms(hanzi), said_forms(pinyin)):
        try:
            spelt_out = _erhua(written, _numbers(written, said))
            return _in_dictionary(written, said) or with_reading(written, spelt_out)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def pinyin_likeness(hanzi: str, cell: str) -> float:
    """1 if the cell spells the characters, 0 if it is no pinyin, and between if it could be.

    "Sí" could be the pinyin of 是, with a slip; only the rest of its column can tell.
    """
    if characters.CHARACTER.search(cell) or max(len(hanzi), len(cell)) > MAX_TEXT_LENGTH:
        return 0
    if not hanzi:
        return float(is_toned(cell) and bool(spelling(cell)))
    with suppress(InputError):
        target = _paired(hanzi, cell)
        if _looks_like_pinyin(cell) or _letters(target) in map(
            _letters, _known_readings(target.hanzi)
        ):
            return 1
        return HALF if len(target.syllables) > 1 else HALF / 2
    return HALF * (_looks_like_pinyin(cell) and (" " not in cell or bool(spelling(cell))))


def with_reading(hanzi: str, pinyin: str) -> Target:
    """The characters in the reading given for them, whatever the dictionary's is."""
    if hanzi and characters.CHARACTER.search(pinyin):
        raise InputError(N_("“%(text)s” is where the pinyin should be."), text=pinyin[:20])
    return parse_target(pinyin, hanzi=hanzi)


def _known_readings(hanzi: str) -> list[Target]:
    """The dictionary's readings, of which there may be none."""
    with suppress(InputError):
        return readings(hanzi)
    return []


def _letters(target: Target) -> str:
    """Its pinyin without tones or spaces."""
    return "".join(target.spellings)


def dictionary_meaning(hanzi: str, pinyin: str) -> str:
    """A few words of English, if the dictionary has the word in this reading."""
    return lexicon.meaning(Word(characters.simplified(hanzi), pinyin)) if hanzi else ""


def tidy_meaning(typed: str) -> str:
    """A meaning on one line."""
    meaning = " ".join(plain(typed).split())
    if len(meaning) > MAX_MEANING_LENGTH:
        raise InputError(N_("A meaning can have %(limit)s characters."), limit=MAX_MEANING_LENGTH)
    return meaning


def _shortened(meaning: str) -> str:
    """A dictionary's long entry keeps its first senses, or else its first words."""
    meaning = " ".join(plain(meaning).split())
    if len(meaning) <= MAX_MEANING_LENGTH:
        return meaning
    start = meaning[: MAX_MEANING_LENGTH - 1]
    return (start.rpartition(";")[0] or start.rpartition(" ")[0] or start).rstrip(EDGES) + "…"


def _reading(hanzi: str, rest: str) -> tuple[Target, str]:
    """The target, and what is left of `rest` without its pinyin, wherever that stands."""
    tokens = list(_TOKEN.finditer(rest))
    start = next((at for at, token in enumerate(tokens) if is_toned(token[0])), None)
    if start is None:
        for token in tokens[: min(len(hanzi), MAX_SYLLABLES)]:
            if target := _in_dictionary(hanzi, rest[: token.end()]):
                return target, rest[token.end() :].lstrip(EDGES + ")]")
        return parse_target(hanzi), rest
    tokens = tokens[start:][: min(len(hanzi), MAX_SYLLABLES) + 1]
    before = rest[: tokens[0].start()].rstrip(EDGES + "([")
    for count in range(len(tokens), 0, -1):
        pinyin = " ".join(token[0] for token in tokens[:count])
        with suppress(InputError):
            target, after = _paired(hanzi, pinyin), rest[tokens[count - 1].end() :]
            if pinyin_likeness(hanzi, pinyin) >= HALF:
                return target, f"{before} {after.lstrip(EDGES + ')]')}"
    if before or not _looks_like_pinyin(tokens[0][0]):
        return parse_target(hanzi), rest  # "An mp3 player" and "trà" are meanings.
    # Pinyin that does not fit the characters is a mistake to name.
    return parse_target(SEPARATOR.split(rest)[0].strip("()[]"), hanzi=hanzi), ""


def _looks_like_pinyin(text: str) -> bool:
    """Whether it has a tone number, or a mark that Spanish, French and Vietnamese lack."""
    return bool(re.search(r"[āēīōūǖǎěǐǒǔǚ\u0304\u030c]|[aeiouvü][ngr:]*[0-5]", text, re.IGNORECASE))


def _in_dictionary(hanzi: str, pinyin: str) -> Target | None:
    """The reading meant by pinyin that does not open with a tone: "mama", "de" or "dehuà"."""
    spelt = spelling(pinyin)
    if not spelt:
        return None
    tones = [syllable.tone for syllable in read_pinyin(pinyin, default_tone=NEUTRAL)]
    if tones[0] != NEUTRAL:
        return None
    if (characters.simplified(hanzi), f"{spelt}{NEUTRAL}") in _particles():
        return parse_target(f"{spelt}{NEUTRAL}", hanzi=hanzi)
    fits = [target for target in _known_readings(hanzi) if _letters(target) == spelt]
    same = (target for target in fits if [s.tone for s in target.syllables] == tones)
    return next(same, None) or (None if is_toned(pinyin) or not fits else fits[0])


@cache
def _particles() -> set[tuple[str, str]]:
    return {(hanzi, pinyin) for hanzi, pinyin, *_ in lexicon.table("carriers")}


def _numbers(hanzi: str, pinyin: str) -> str:
    """Pinyin may copy a number from the characters: "wǒ jīnnián 20 suì"."""
    for before, number, after in _NUMBER.findall(hanzi)[:MAX_NUMBERS]:
        if not (before or after) or number not in pinyin:
            continue
        syllables = parse_target(before + number + after).syllables
        said = " ".join(s.pinyin for s in syllables[len(before) : len(syllables) - len(after)])
        pinyin = re.sub(rf"(?<!\w){number}(?!\d)", f" {said} ", pinyin, count=1)
    return pinyin


def _erhua(hanzi: str, pinyin: str) -> str:
    """Some write 哪儿 as "nǎ er", though it is one syllable."""
    if not _TONELESS_ER.search(pinyin):
        return pinyin
    usual = (s.spelling for target in _known_readings(hanzi)[:1] for s in target.syllables)
    return _TONELESS_ER.sub(" r", pinyin) if any(s != without_erhua(s) for s in usual) else pinyin
