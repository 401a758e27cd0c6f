"""Find the lines of a dialogue in a pasted lesson: "A：你好！"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webapp.drills.word_import.entries import HALF, MAX_SPEAKER_LENGTH, Piece, pinyin_likeness
from webapp.drills.word_import.guessing import SPEAKER_LABELS
from webapp.drills.word_import.notation import HANZI, NUMBERING, is_toned
from webapp.mandarin.hanzi import CHARACTER
from webapp.mandarin.target import MAX_SYLLABLES, MAX_TEXT_LENGTH
from webapp.tabular.rows import Row, plain

MAX_SENTENCES = 6  # Of a turn's pinyin and meaning together, where they share a line.
MAX_TITLES = 3  # More lines than this above a dialogue are words.

_LABEL = re.compile(
    rf"(?P<speaker>(?:{HANZI}| ){{1,6}}|[^\W\d_一-鿿][\w .'-]{{0,{MAX_SPEAKER_LENGTH}}}?)"
    r"(?: ?\([^()]*\))? ?:(?P<gap>\s*)(?P<said>.*)"
)
_SAID = re.compile(rf"[\"“(…]?(?:[A-Za-z\d]+,? ?)?{HANZI}")
# The characters end at a tab, or where Latin text that is not a name among them begins.
_AFTER_CHARACTERS = re.compile(
    rf"\t|(?<=[^A-Za-z\d,])(?: |(?<=[?!。]))(?=\(?[A-Za-zÀ-ǜ](?!.*{HANZI}))"
)
_SECTION = re.compile(
    r"\W*(?:(?:生[词詞]|[词詞][语語汇彙]|[课課]文|[对對会會][话話])[\W\d一二三四五]*"
    r"|第.{1,4}[课課].*|(?:dialogue|text|lesson|new words|vocabulary)\b[^。?!]*)|\([^()]*\)",
    re.IGNORECASE,
)
_NOT_SPEAKERS = re.compile(
    r"生[词詞]|[词詞][语語汇彙]|.*作[业業]|例[句如]?|.*words|vocabulary", re.I
)
_ENDS_SENTENCE = re.compile("[。?!…]")


class Dialogue(NamedTuple):
    """`other_lines` are as many as the text had, with empty ones for the dialogue's."""

    pieces: list[tuple[int, Piece]]
    headings: list[Row]
    other_lines: list[str]


def find(lines: list[str]) -> Dialogue:
    """Each turn with its speaker. Its pinyin and meaning may follow on its line, or below it."""
    seen = [plain(line).strip()[: 4 * MAX_TEXT_LENGTH] for line in lines]
    labels = {at: label for at, line in enumerate(seen) if (label := _turn(line))}
    if not _is_dialogue(list(labels.values())):
        return Dialogue([], [], lines)
    first = min(labels)
    above = [line for line in seen[:first] if line]
    has_titles = len(above) <= MAX_TITLES and not any(map(_lists_words, above))
    turns: list[tuple[int, Piece]] = []
    headings, others, last = [], list(lines), None
    for at, line in enumerate(seen):
        follows = last == at - 1
        if at in labels:
            turns.append((at + 1, _piece(labels[at]["speaker"], labels[at]["said"])))
        elif line and (_SECTION.fullmatch(line) or (at < first and has_titles)):
            headings.append(Row(at + 1, line, [line]))
            others[at] = ""
            continue
        elif follows and line and not CHARACTER.search(line):
            label = _LABEL.fullmatch(line)
            turns[-1] = turns[-1][0], _with(turns[-1][1], label["said"] if label else line)
        elif follows and _SAID.match(line) and _ENDS_SENTENCE.search(line):
            turns.append((at + 1, _piece(turns[-1][1].speaker, line)))
        else:
            continue
        others[at], last = "", at
    return Dialogue([(n, part) for n, turn in turns for part in _parts(turn)], headings, others)


def _lists_words(line: str) -> bool:
    return "\t" in line or "、" in line[2:] or is_toned(line)


def _turn(line: str) -> re.Match[str] | None:
    label = _LABEL.fullmatch(NUMBERING.sub("", line, count=1).strip()) if ":" in line else None
    if not label or _NOT_SPEAKERS.fullmatch(label["speaker"]) or "CL" in label["speaker"].split():
        return None
    return label if _SAID.match(label["said"]) else None


def _is_dialogue(turns: list[re.Match[str]]) -> bool:
    """A glossary has colons too, but no term comes twice. A tab marks a line left to mend."""
    speakers = {turn["speaker"] for turn in turns}
    if not turns or speakers <= SPEAKER_LABELS or all("\t" in turn["gap"] for turn in turns):
        return bool(turns)
    has_sentences = any(_ENDS_SENTENCE.search(turn["said"]) for turn in turns)
    asks = any(re.search("[?!]", turn["said"]) for turn in turns)
    return asks or 1 < len(speakers) < len(turns) or (has_sentences and len(speakers) == 2)


def _piece(speaker: str, said: str) -> Piece:
    hanzi, *rest = _AFTER_CHARACTERS.split(said, maxsplit=1)
    name = speaker.replace(" ", "") if CHARACTER.match(speaker) else speaker.strip()
    piece = Piece(hanzi.strip(' "“”'), speaker=name)
    for cell in "".join(rest).split("\t", 2):
        piece = _with(piece, cell.strip(" ()"))
    return piece


def _with(piece: Piece, text: str) -> Piece:
    """Add a line's pinyin or its meaning, or both where one follows the other."""
    if not piece.pinyin:
        ends = [len(text), *reversed([end.end() for end in re.finditer(r"[.?!] ", text)])]
        likeness, end = max(
            (pinyin_likeness(piece.hanzi, text[:end]), end) for end in ends[:MAX_SENTENCES]
        )
        if likeness >= HALF:
            piece, text = piece._replace(pinyin=text[:end].strip()), text[end:]
    return piece._replace(meaning=f"{piece.meaning} {text}".strip())


def _parts(turn: Piece) -> Iterator[Piece]:
    """A turn that is too long for one recording is divided between its sentences or clauses."""
    if len(CHARACTER.findall(turn.hanzi)) <= MAX_SYLLABLES:
        yield turn
        return
    sentences = _divided(turn.hanzi, "。?!")
    if any(len(CHARACTER.findall(each)) > MAX_SYLLABLES for each in sentences):
        sentences, pinyin = _divided(turn.hanzi, "。?!,;"), _divided(turn.pinyin, ".?!,;")
    else:
        pinyin = _divided(turn.pinyin, ".?!")
    if turn.pinyin and len(pinyin) != len(sentences):
        yield turn  # Reading it names the limit, and the writer's pinyin is not lost.
        return
    for at, sentence in enumerate(sentences):
        said = pinyin[at] if pinyin else ""
        yield turn._replace(hanzi=sentence, pinyin=said, meaning="" if at else turn.meaning)


def _divided(text: str, marks: str) -> list[str]:
    parts = re.findall(f"[^{marks}]+[{marks}]*", text)
    return [part.strip() for part in parts if any(map(str.isalnum, part))]
