"""What a class's results say as a whole: hard words, confusions, and the machine's agreement."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import select

from webapp.drills.shares import Share
from webapp.features.classroom.results import VERDICTS, Row, is_settled
from webapp.features.classroom.tables import Answer, Assignment, Classroom
from webapp.features.progress.accuracy import Said, confusions
from webapp.mandarin.target import Target
from webapp.scoring.result import Verdict
from webapp.storage.database import db


def hardest_words(rows: list[Row]) -> list[tuple[int, Share]]:
    """The position of each word that anyone missed at their first try, and the share who did."""
    missed: dict[int, Share] = defaultdict(Share)
    for row in rows:
        for position, cell in row.items():
            if cell.first and is_settled(cell.first.final):
                missed[position].add(cell.first.verdict != "correct")
    found = [(position, share) for position, share in missed.items() if share.hits]
    return sorted(found, key=lambda word: (-word[1].rate, -word[1].total, word[0]))


def class_confusions(rows: list[Row], targets: list[Target]) -> list[tuple[int, int, Share]]:
    """Tones said in place of others at first tries. A tone that the teacher named stands."""
    expected = ["".join(str(s.expected) for s in target.syllables) for target in targets]
    said = []
    for row in rows:
        for position, cell in row.items():
            if first := cell.first:
                asked = expected[position]
                heard = first.heard or asked
                if first.teacher_heard:
                    pairs = zip(first.teacher_heard, heard, strict=True)
                    heard = "".join(named.strip("0") or tone for named, tone in pairs)
                said.append(Said("", "", "", asked, asked, heard, first.final))
    return confusions(said)


@dataclass
class Agreement:
    """`table` counts marked syllables by (machine, teacher).

    The shares leave out what the machine was unsure of: the syllable, and the word that holds it.
    """

    words: Share
    syllables: Share
    table: Counter[tuple[Verdict, Verdict]]


def agreement(classroom: Classroom) -> Agreement:
    """How often the teacher's verdict was the machine's."""
    marked = (
        select(Answer.verdicts, Answer.teacher_verdicts)
        .join(Assignment)
        .where(Assignment.class_id == classroom.id)
        .where(Answer.verdicts != "", Answer.teacher_verdicts != "")
    )
    found = Agreement(Share(), Share(), Counter())
    for machine, teacher in db.session.execute(marked):
        if "u" not in machine:
            found.words.add(machine == teacher)
        for given, decided in zip(machine, teacher, strict=True):
            if given != "u":
                found.syllables.add(given == decided)
            found.table[VERDICTS[given], VERDICTS[decided]] += 1
    return found
