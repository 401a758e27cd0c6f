"""One try at saying a prompt, from the browser's description of it to the stored verdict."""

import re
from dataclasses import dataclass
from typing import Any

from flask_babel import gettext

from webapp.accounts.identity import stored_visitor
from webapp.accounts.tables import Person
from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.flac import to_flac
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.classroom import live
from webapp.classroom.work import Work, is_withheld, work_named
from webapp.errors import MALFORMED
from webapp.mandarin.target import Target
from webapp.messages import N_, InputError
from webapp.practice import review
from webapp.practice.prompt import Prompt, find_prompt
from webapp.practice.sources import sitting_named
from webapp.practice.tables import Attempt, Recording
from webapp.scoring.scorer import model_version, score
from webapp.scoring.voice import VoiceProfile
from webapp.sideline import sideline
from webapp.storage.database import db

ATTEMPT_ID = re.compile(r"[0-9a-f]{32}")
MAX_UTC_OFFSET_MIN = 14 * 60

CHANGED = N_("This list has changed since the page was opened. Reload the page.")


@dataclass(frozen=True)
class Submission:
    """The browser chooses `id`, and keeps it when it has to send the recording again."""

    id: str
    prompt: Prompt
    utc_offset_min: int

    @classmethod
    def from_json(cls, message: object) -> "Submission":
        """Check what the browser sent."""
        match message:
            case {"id": str(id_), "prompt": ref, **rest} if ATTEMPT_ID.fullmatch(id_):
                prompt = find_prompt(ref)
                if rest.get("pinyin", prompt.target.pinyin) != prompt.target.pinyin:
                    raise InputError(CHANGED)
                offset_min = rest.get("utc_offset_min", 0)
                if isinstance(offset_min, int) and abs(offset_min) <= MAX_UTC_OFFSET_MIN:
                    return cls(id_, prompt, offset_min)
        raise InputError(MALFORMED)

    @property
    def syllables(self) -> int:
        """How many to listen for."""
        return len(self.prompt.target.syllables)

    @property
    def shows_pitch(self) -> bool:
        """Not in a test, where the trace would be feedback."""
        return not is_withheld(self.prompt.ref)

    def judge(self, samples: Floats, utterance: slice | None = None) -> dict[str, Any]:
        """Judge the visitor's recording, commit it, and only then give its outcome.

        A live recording comes with its `utterance`, and the wait around that is left out: other
        people's talk in it would count as extra syllables.
        """
        person = stored_visitor()
        attempt, voice = judged(person, self.prompt.target, samples, utterance)
        person.lock()
        work = work_named(str(self.prompt.ref.get("set", "")))
        if earlier := db.session.get(Attempt, self.id):
            if earlier.person_id != person.id:
                raise InputError(MALFORMED)
            attempt = earlier
        else:
            person.utc_offset_min = self.utc_offset_min
            if utterance and voice.syllables:
                person.voice = vars(VoiceProfile(**person.voice or {}).merged(voice))
            with db.session.no_autoflush:  # Each flush costs as much as a query or two.
                self._store(attempt, person, work)
        db.session.commit()
        if work:
            live.announce(work.assignment.id, work.student.id)
        return outcome_of(attempt) | {"profile": person.voice}

    def _store(self, attempt: Attempt, person: Person, work: Work | None) -> None:
        attempt.id, attempt.day, attempt.meaning = self.id, person.today(), self.prompt.meaning
        attempt.exact = self.prompt.exact
        sitting = None
        match self.prompt.ref:
            case {"set": str(set_id), "item": int(position)}:
                attempt.set_id, attempt.position = set_id, position
                sitting = sitting_named(set_id)
                if work:
                    work.hand_in(attempt, position)
        if sitting:
            db.session.refresh(sitting, ["closed_at"])
        db.session.add(attempt)
        attempt.sitting = sitting if sitting and not sitting.closed_at else None
        occasion = work.assignment if work else attempt.sitting
        if attempt.status == "scored" and not (occasion and occasion.withholds):
            review.count(attempt)


def judged(
    speaker: Person, target: Target, samples: Floats, utterance: slice | None = None
) -> tuple[Attempt, VoiceProfile]:
    """An attempt yet to be stored, and what it says of the speaker's range.

    A file, which has no `utterance`, may be of anyone, so it is judged without their profile.
    """
    part = utterance or slice(0, None)
    samples = from_pcm(to_pcm(samples[part]))  # Judge exactly what is stored.
    known = speaker.voice if utterance else None
    profile = VoiceProfile(**known) if known else None
    result = sideline.call(score, samples, target, profile=profile, live=bool(utterance))
    attempt = Attempt(
        person_id=speaker.id,
        day=speaker.today(),
        source="microphone" if utterance else "file",
        model_version=model_version(),
        counted=False,
        target=target,
        meaning="",
        exact=False,
        profile=known,
        offset_s=part.start / SAMPLE_RATE,
    )
    attempt.keep_result(result)
    if len(samples) and not speaker.is_guest:
        attempt.recording = Recording(flac=to_flac(samples))
    return attempt, result.voice


def outcome_of(attempt: Attempt) -> dict[str, Any]:
    """What the speaker may see of an attempt, in the visitor's language."""
    about = {"id": attempt.id, "offset_s": attempt.offset_s}
    if attempt.withheld:
        return about | {"status": "withheld"}
    return about | verdict_of(attempt)


def verdict_of(attempt: Attempt) -> dict[str, Any]:
    """Its result in the visitor's language, withheld or not."""
    syllables = [_translated(syllable) for syllable in attempt.result["syllables"]]
    return _translated(attempt.result) | {"syllables": syllables}


def _translated(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {key: gettext(fields[key]) for key in ("reason", "advice") if fields.get(key)}
