"""A class's marked recordings as a corpus for `tonetrace train` and `tonetrace evaluate`.

Every label is the teacher's. None is the scorer's, which would only teach it its own mistakes.
"""

import hmac
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from flask import current_app
from sqlalchemy import Engine, select
from sqlalchemy.orm import load_only

from webapp.accounts.export import Pipe
from webapp.drills.tables import Attempt, Recording
from webapp.features.classroom.tables import Answer, Assignment, Classroom
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Syllable, Target, parse_target
from webapp.storage.database import db

TEST_SHARE = 0.25
LONGEST_WORD = 5
OPEN = "?"


class MarkedRecording(NamedTuple):
    """A row of the manifest. `verdicts` adds what `ratings` cannot say: which were faulty."""

    path: str
    split: str
    kind: str
    speaker: str
    pinyin: str
    hanzi: str
    citation: str
    tones: str
    ratings: str
    verdicts: str


def marked_clips(classroom: Classroom) -> dict[str, MarkedRecording]:
    """A clip for each marked recording, by its attempt's id."""
    marked = (
        select(Attempt, Answer.teacher_verdicts, Answer.teacher_heard)
        .options(load_only(Attempt.person_id, Attempt.hanzi, Attempt.syllables))
        .join(Answer, Answer.attempt_id == Attempt.id)
        .join(Assignment, Assignment.id == Answer.assignment_id)
        .join(Recording, Recording.attempt_id == Attempt.id)
        .where(Assignment.class_id == classroom.id, Answer.teacher_verdicts != "")
        .execution_options(yield_per=500)
    )
    written: dict[Target, tuple[str, str] | None] = {}
    clips = {}
    for attempt, verdicts, heard in db.session.execute(marked):
        target = attempt.target
        if target not in written:
            written[target] = _hanzi_and_citation(target)
        if fields := written[target]:
            speaker = _pseudonym(attempt.person_id)
            clips[attempt.id] = MarkedRecording(
                f"speaker-{speaker}/{_pseudonym(attempt.id)}.flac",
                "test" if int(speaker, 16) < TEST_SHARE * 16 ** len(speaker) else "train",
                _kind(target),
                f"speaker-{speaker}",
                target.pinyin,
                *fields,
                "".join(map(_tone_said, target.syllables, verdicts, heard, strict=False)),
                " ".join("0" if verdict == "w" else "1" for verdict in verdicts),
                verdicts,
            )
    return dict(sorted(clips.items(), key=lambda pair: pair[1]))


def archive(engine: Engine, clips: dict[str, MarkedRecording]) -> Iterator[bytes]:
    """The zip, a recording at a time. One that is deleted meanwhile is left out."""
    pipe, rows = Pipe(), ["\t".join(MarkedRecording._fields)]
    with ZipFile(pipe, "w") as zipped:
        for attempt_id, clip in clips.items():
            with engine.connect() as connection:
                flac = connection.scalar(select(Recording.flac).filter_by(attempt_id=attempt_id))
            if flac:
                zipped.writestr(clip.path, flac)
                rows.append("\t".join(clip))
                yield pipe.drain()
        zipped.writestr("manifest.tsv", "\n".join(rows) + "\n")
    yield pipe.drain()


def _pseudonym(id_: str) -> str:
    """The same in every export from this site, so that merged corpora share no speaker's split."""
    key = str(current_app.secret_key).encode()
    return hmac.new(key, f"corpus {id_}".encode(), "sha256").hexdigest()[:12]


def _kind(target: Target) -> str:
    count = len(target.syllables)
    return "syllable" if count == 1 else "word" if count <= LONGEST_WORD else "sentence"


def _hanzi_and_citation(target: Target) -> tuple[str, str] | None:
    """Those with which a manifest's reader asks for the very tones that the student was asked.

    There are none for two third tones without their sandhi.
    """
    syllables = target.syllables
    own = [(s.citation or NEUTRAL) if s.tone == NEUTRAL else s.tone for s in syllables]
    citation = " ".join(f"{s.spelling}{tone}" for s, tone in zip(syllables, own, strict=True))
    citation = citation if own != [s.tone for s in syllables] else ""
    hanzi = "".join(s.hanzi + "，" * s.pause for s in syllables) if target.hanzi else ""
    for fields in ((hanzi, citation), (hanzi, ""), ("", citation)):
        read = parse_target(target.pinyin, hanzi=fields[0], citation=fields[1])
        if [s.accepted for s in read.syllables] == [s.accepted for s in syllables]:
            return fields
    return None


def _tone_said(syllable: Syllable, verdict: str, heard: str) -> str:
    """Open unless the mark settles it. A faulty tone is no example of any."""
    if verdict == "c":
        return str(syllable.expected) if len(syllable.accepted) == 1 else OPEN
    is_named = verdict == "w" and heard != "0" and int(heard) not in syllable.accepted
    return heard if is_named else OPEN
