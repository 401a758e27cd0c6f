"""A teacher's mark on an answer, a student's request for one, and which to hear first."""

import re

from webapp.features.classroom import standings
from webapp.features.classroom.results import Row, Try
from webapp.features.classroom.tables import Answer
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.web.errors import MALFORMED
from webapp.web.forms import tidy_note


def mark(answer: Answer, verdicts: str, heard: str = "", comment: str = "") -> None:
    """Keep the teacher's verdicts beside the machine's, which never change.

    `heard` names the tone said for a wrong syllable, or has 0. No verdicts leaves just a comment.
    """
    count = len(answer.attempt.tones)
    heard = heard or "0" * count
    if not re.fullmatch(f"([cfw]{{{count}}})? [0-5]{{{count}}}", f"{verdicts} {heard}"):
        raise InputError(MALFORMED)
    answer.student.person.lock()
    answer.comment, answer.teacher_verdicts = tidy_note(comment), verdicts
    answer.teacher_heard = "".join(
        tone if verdict == "w" else "0" for verdict, tone in zip(verdicts, heard, strict=False)
    )
    answer.marked_at, answer.second_look = now(), False
    standing = standings.update(answer.assignment, answer.student_id)
    if not answer.assignment.withholds_from(answer.student_id):
        standing.news_at = answer.marked_at


def ask_second_look(answer: Answer, question: str) -> None:
    """Put it in the teacher's queue, whether or not it counts."""
    answer.student.person.lock()
    if answer.assignment.withholds_from(answer.student_id):
        raise InputError(N_("You can ask once the results are released."))
    answer.second_look, answer.question = True, tidy_note(question)
    standings.update(answer.assignment, answer.student_id)


def queue(rows: list[Row]) -> list[Try]:
    """What is still to be heard: unsure syllables, second looks, then the least certain."""
    waiting = [each for row in rows for cell in row.values() for each in cell.to_hear]
    return sorted(waiting, key=lambda t: ("u" not in t.final, not t.second_look, t.certainty))
