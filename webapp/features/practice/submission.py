"""One try at saying a prompt, from the browser's description of it to the stored verdict."""

from dataclasses import dataclass, replace
from functools import partial

from webapp.accounts.identity import stored_visitor
from webapp.accounts.tables import Person
from webapp.audio import Floats
from webapp.drills import review
from webapp.drills.attempt import MAX_UTC_OFFSET_MIN, AttemptOutcome, judged, outcome_of
from webapp.drills.prompt import Prompt, find_prompt
from webapp.drills.sources import is_withheld, session_named
from webapp.drills.storing import RECORDING_ID, store_once
from webapp.drills.tables import Attempt
from webapp.features.classroom import live
from webapp.features.classroom.work import Work, work_named
from webapp.messages import N_, InputError
from webapp.scoring.voice import VoiceProfile
from webapp.storage.database import db
from webapp.web.errors import MALFORMED
from webapp.web.transactions import after_commit

CHANGED = N_("This list has changed since the page was opened. Reload the page.")


@dataclass(frozen=True)
class Submission:
    """The browser chooses `id`, and keeps it when it has to send the recording again."""

    id: str
    prompt: Prompt
    utc_offset_min: int

    @classmethod
    def from_json(cls, message: object) -> Submission:
        """Check what the browser sent."""
        match message:
            case {"id": str(id_), "prompt": ref, **rest} if RECORDING_ID.fullmatch(id_):
                prompt = find_prompt(ref)
                if rest.get("pinyin", prompt.target.pinyin) != prompt.target.pinyin:
                    raise InputError(CHANGED)
                offset_min = rest.get("utc_offset_min", 0)
                if isinstance(offset_min, int) and abs(offset_min) <= MAX_UTC_OFFSET_MIN:
                    return cls(id_, prompt, offset_min)
        raise InputError(MALFORMED)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The syllables to listen for, without their tones."""
        return self.prompt.target.spellings

    @property
    def shows_pitch(self) -> bool:
        """Not in a test, where the trace would be feedback."""
        return not is_withheld(self.prompt.ref)

    def judge(self, samples: Floats, utterance: slice | None = None) -> AttemptOutcome:
        """Judge the visitor's recording and store it. The caller commits before it answers.

        A live recording comes with its `utterance`, and the wait around that is left out: other
        people's talk in it would count as extra syllables.
        """
        person = stored_visitor()
        attempt, voice = judged(person, self.prompt.target, samples, utterance)
        person.lock()
        work = work_named(str(self.prompt.ref.get("set", "")))

        def add() -> Attempt:
            person.utc_offset_min = self.utc_offset_min
            if utterance and voice.syllables:
                person.voice = vars(VoiceProfile(**person.voice or {}).merged(voice))
            with db.session.no_autoflush:  # Each flush costs as much as a query or two.
                self._store(attempt, person, work)
            return attempt

        stored = store_once(Attempt, self.id, add, person_id=person.id)
        if work:
            after_commit(partial(live.announce, work.assignment.id, work.student.id))
        return replace(outcome_of(stored), profile=person.voice)

    def _store(self, attempt: Attempt, person: Person, work: Work | None) -> None:
        attempt.id, attempt.day, attempt.meaning = self.id, person.today(), self.prompt.meaning
        attempt.exact = self.prompt.exact
        drill_session = None
        match self.prompt.ref:
            case {"set": str(set_id), "item": int(position)}:
                attempt.set_id, attempt.position = set_id, position
                drill_session = session_named(set_id)
                if work:
                    work.hand_in(attempt, position)
        if drill_session:
            db.session.refresh(drill_session, ["closed_at"])
        db.session.add(attempt)
        attempt.drill_session = (
            drill_session if drill_session and not drill_session.closed_at else None
        )
        occasion = work or attempt.drill_session
        if attempt.status != "scored" or (occasion and occasion.withholds):
            return
        if "fragment" in self.prompt.ref:
            attempt.counted = True
        else:
            review.count(attempt)
