"""How well someone has been saying and hearing tones lately. Only counted attempts are read.

An unsure syllable counts neither way, and nor does one of a Latin name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select

from webapp.accounts.tables import Person
from webapp.drills.shares import Share
from webapp.drills.tables import Attempt
from webapp.drills.verdicts import overall
from webapp.features.listening.tables import ListeningAnswer
from webapp.mandarin import latin
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import parse_target
from webapp.storage.database import db

# Enough for twenty tone pairs, and few enough that old faults drop out.
RECENT_ATTEMPTS = 1000
RECENT_ANSWERS = 240


class Said(NamedTuple):
    """The columns of an attempt that statistics need."""

    hanzi: str
    pinyin: str
    meaning: str
    tones: str
    expected: str
    heard: str
    verdicts: str
    exact: bool = False

    @property
    def evidence(self) -> str:
        """`verdicts`, with "u" also for each syllable of a Latin name, in which any tone passes."""
        if not latin.WORD.search(self.hanzi):
            return self.verdicts
        pairs = zip(
            parse_target(self.pinyin, hanzi=self.hanzi).syllables, self.verdicts, strict=True
        )
        return "".join("u" if syllable.foreign else verdict for syllable, verdict in pairs)


def recent(person: Person) -> list[Said]:
    """Their latest attempts, newest first."""
    latest = (
        select(*(getattr(Attempt, field) for field in Said._fields))
        .filter_by(person_id=person.id, counted=True)
        .order_by(Attempt.day.desc(), Attempt.created_at.desc())
    )
    return [Said(*row) for row in db.session.execute(latest.limit(RECENT_ATTEMPTS))]


def listening(person: Person) -> dict[tuple[str, int], Share]:
    """Their latest listening answers that were right, by drill and by the right answer."""
    latest = (
        select(ListeningAnswer)
        .filter_by(person_id=person.id)
        .order_by(ListeningAnswer.day.desc(), ListeningAnswer.created_at.desc())
    )
    shares: dict[tuple[str, int], Share] = defaultdict(Share)
    for row in db.session.scalars(latest.limit(RECENT_ANSWERS)):
        shares[row.drill, row.answer].add(row.chosen == row.answer)
    return shares


def by_tone(attempts: Iterable[Said]) -> dict[int, Share]:
    """The syllables that were correct, for each tone to be spoken."""
    shares: dict[int, Share] = defaultdict(Share)
    for said in attempts:
        for tone, verdict in zip(said.expected, said.evidence, strict=True):
            if verdict != "u":
                shares[int(tone)].add(verdict == "c")
    return shares


def by_pair(attempts: Iterable[Said]) -> dict[tuple[int, int], Share]:
    """Neighbouring syllables that were both correct, by the tones to be spoken.

    Two third tones are a pair of their own, although the first is spoken as a second tone.
    """
    shares: dict[tuple[int, int], Share] = defaultdict(Share)
    for said in attempts:
        verdicts = said.evidence
        for start in range(len(verdicts) - 1):
            both = slice(start, start + 2)
            is_sandhi = (said.tones[both], said.expected[both]) == ("33", "23")
            first, second = map(int, "33" if is_sandhi else said.expected[both])
            if first != NEUTRAL and overall(verdicts[both]) != "unsure":
                shares[first, second].add(verdicts[both] == "cc")
    return shares


def confusions(attempts: Sequence[Said]) -> list[tuple[int, int, Share]]:
    """A tone, the one that was heard in its place, and how often. The commonest come first."""
    counts = Counter(
        (int(expected), int(heard))
        for said in attempts
        for expected, heard, verdict in zip(said.expected, said.heard, said.verdicts, strict=True)
        if verdict == "w" and heard != expected
    )
    asked = by_tone(attempts)
    return [(tone, heard, Share(n, asked[tone].total)) for (tone, heard), n in counts.most_common()]
