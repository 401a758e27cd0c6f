"""Words on a line that is not a row of a table."""

import re
from collections.abc import Iterator

from webapp.drills.word_import.entries import EDGES, SEPARATOR, Piece
from webapp.drills.word_import.notation import CHINESE_CLASS, HANZI, HOMOGRAPH_NUMBER, NUMBERING
from webapp.mandarin import hanzi as characters
from webapp.mandarin import lexicon

# Digits and names that open a word or stand inside it belong to it: 3个, T恤, 我今年20岁, 我叫Sam.
_RUN = re.compile(
    rf"((?:\b\d+|\b[A-Z])?(?:{HANZI})+(?:(?:\d+|[A-Z][A-Za-z]*)(?:{HANZI})+)*"
    r"(?:[A-Z]+\b|(?<=[叫是])[A-Z][a-z]+\b)?)"
)
_NOTES = re.compile(
    "|".join(
        [
            # A word class, as textbooks put it between a word and its English.
            rf"(?<=[^\s一-鿿,;、]) {CHINESE_CLASS}(?= +[A-Za-z .,;'()-]+$)",
            # Measure words: "CL:本[ben3],册" and "量词:本".
            rf"\(?(?:\b(?:CL|MW?)|量[词詞]) ?: ?(?:{HANZI}[|,、/]?(?:\[\w+\],?)?)+\)?",
            # Characters or zhuyin in brackets: another form, an example, a class or a measure word.
            rf"(?<=\S) ?[(\[【](?:{HANZI}|[ㄅ-ㄩ˙ˊˇˋ、,/-])+[)\]】](?!{HANZI})",
            # Other forms before their pinyin: "窗/窗户 chuāng/chuānghu".
            rf"(?<={HANZI})[|/](?:{HANZI})+(?= [a-zà-ǜ])",
            # A shorter form: 妈妈|妈.
            rf"(?<=({HANZI}))\|\1(?!{HANZI})",
        ]
    )
)
_OPTIONAL = re.compile(rf"(?<={HANZI})\({HANZI}\)(?={HANZI})")  # 有(一)些
_SENTENCE = re.compile(rf"(?:{HANZI}|[A-Za-z\d,?!。…“”])+[?!。]")


def pieces(text: str) -> Iterator[Piece]:
    """Each run of characters is a word, and a sentence is one piece. Commas part pinyin alone."""
    line = _NOTES.sub(" ", _OPTIONAL.sub("", NUMBERING.sub(" ", text)))
    line = HOMOGRAPH_NUMBER.sub("", line).strip()
    before, *parts = _RUN.split(line)
    runs, afters = parts[::2], parts[1::2]
    if not parts:
        cells = (cell.strip(EDGES) for cell in SEPARATOR.split(line.replace("//", " ")))
        yield from (Piece("", cell) for cell in cells if cell)
        return
    if _is_sentence(line, runs):
        yield Piece(line)
        return
    # The line's first word shows which side the pinyin is on.
    rests = afters
    if any(map(str.isalnum, before)):
        rests = [before, *afters[:-1]]
        rests[-1] += f" {afters[-1]}"
    found: list[Piece] = []
    for run, rest in zip(runs, rests, strict=True):
        piece = Piece(run, rest.strip(EDGES) if any(map(str.isalnum, rest)) else "")
        if found and not found[-1].rest and in_both_scripts(found[-1].hanzi, run):
            piece = piece._replace(hanzi=found.pop().hanzi)
        found.append(piece)
    yield from found


def in_both_scripts(one: str, other: str) -> bool:
    """Whether they are one word, in simplified and in traditional characters."""
    is_alike = one != other and len(one) == len(other)
    return is_alike and characters.simplified(one) == characters.simplified(other)


def _is_sentence(line: str, runs: list[str]) -> bool:
    """A full stop may also end a list of words."""
    if not _SENTENCE.fullmatch(line) or len(runs) > line.count(",") + 1:
        return False
    return line[-1] != "。" or not all(lexicon.look_up(characters.simplified(r)) for r in runs)
