"""One word, however it was typed: 妈妈, 媽媽 and `ma1 ma5`."""

from collections.abc import Sequence

from webapp.drills.sources import StoredWord
from webapp.mandarin import hanzi


def is_same_word(one: StoredWord, other: StoredWord) -> bool:
    """Whether they have one reading, and no characters that tell them apart, as 他 and 她 do."""
    if one.pinyin != other.pinyin:
        return False
    if one.hanzi == other.hanzi or not (one.hanzi and other.hanzi):
        return True
    return _spelling(one) == _spelling(other)


def by_word[Word: StoredWord](words: Sequence[Word]) -> list[list[Word]]:
    """Group them, keeping their order. Pinyin alone joins the first word that is read so."""
    spellings = {word.hanzi: _spelling(word) for word in {w.hanzi: w for w in words}.values()}
    first_spelt = {word.pinyin: spellings[word.hanzi] for word in reversed(words) if word.hanzi}
    groups: dict[tuple[str, str], list[Word]] = {}
    for word in words:
        spelling = spellings[word.hanzi] or first_spelt.get(word.pinyin, "")
        groups.setdefault((spelling, word.pinyin), []).append(word)
    return list(groups.values())


def _spelling(word: StoredWord) -> str:
    """In simplified characters, without punctuation."""
    return "".join(filter(str.isalnum, hanzi.simplified(word.hanzi)))
