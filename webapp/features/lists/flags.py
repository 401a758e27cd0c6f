"""What a list's maker should look at before setting a word."""

from typing import NamedTuple

from flask_babel import gettext

from webapp.mandarin.pinyin import NEUTRAL, marked
from webapp.mandarin.target import Syllable, Target, parse_target, readings
from webapp.messages import InputError

LONGEST_WORD = 4  # In syllables. Nearly every sentence has other readings, which nobody means.


class Flags(NamedTuple):
    """`others` are the characters' other readings. `changes` says whether `exact` matters."""

    target: Target
    others: list[Target]
    notes: list[str]
    changes: bool


def flags(hanzi: str, pinyin: str, *, exact: bool) -> Flags:
    """The word's other readings, and each way in which it may be said unlike its pinyin."""
    try:
        known = readings(hanzi)
    except InputError:  # It has no characters, or ones that the dictionary lacks.
        known = []
    target = next((t for t in known if t.pinyin == pinyin), None)
    target = target or parse_target(pinyin, hanzi=hanzi)
    is_word = len(target.syllables) <= LONGEST_WORD and not hanzi.endswith(("。", "？", "！"))
    others = [other for other in known if is_word and other.pinyin != target.pinyin]
    notes = []
    if others:
        is_known = len(others) < len(known)
        notes.append(
            gettext("Several readings") if is_known else gettext("Not the dictionary’s reading")
        )
    changes = [_change(s) for s in target.syllables if s.accepted != {s.tone}]
    notes += [gettext("Exactly as written")] if exact and changes else dict.fromkeys(changes)
    return Flags(target, others, notes, bool(changes))


def _change(syllable: Syllable) -> str:
    tones = sorted(syllable.accepted, key=lambda tone: (tone != syllable.expected, tone))
    said = " / ".join(marked(syllable.spelling, tone) for tone in tones)
    if NEUTRAL in tones:
        return str(gettext("Optional neutral: %(said)s", said=said))
    return str(gettext("Sandhi: %(written)s → %(said)s", written=syllable.marked, said=said))
