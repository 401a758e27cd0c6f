"""A teacher's mark on an answer, a student's request for one, and which to hear first."""

import re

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
    answer.comment, answer.teacher_verdicts = tidy_note(comment), verdicts
    answer.teacher_heard = "".join(
        tone if verdict == "w" else "0" for verdict, tone in zip(verdicts, heard, strict=False)
    )
    answer.marked_at, answer.second_look = now(), False


def ask_second_look(answer: Answer, question: str) -> None:
    """Put it at the front of the teacher's queue."""
    if answer.assignment.withholds:
        raise InputError(N_("You can ask once the results are released."))
    answer.second_look, answer.question = True, tidy_note(question)


def queue(rows: list[Row]) -> list[Try]:
    """What is still to be heard: second looks, then the least certain of the tries that count."""
    waiting = [
        each
        for row in rows
        for cell in row.values()
        for each in cell.tries
        if each.second_look or (not each.marked_at and each in cell.counting)
    ]
    return sorted(waiting, key=lambda each: (not each.second_look, each.certainty))
