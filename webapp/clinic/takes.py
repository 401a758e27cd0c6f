"""A child's turn at the microphone. The recorder sends it as it sends a learner's attempt."""

from dataclasses import dataclass
from typing import Any

from flask_babel import gettext
from sqlalchemy import update
from werkzeug.exceptions import NotFound

from webapp.audio import Floats
from webapp.clinic import records, tokens
from webapp.clinic.access import lock, own_visit, require_consent
from webapp.clinic.tables import ELICITATION_NAMES, Elicitation, Token, Visit
from webapp.clinic.utterances import odd_voices, utterances
from webapp.errors import MALFORMED
from webapp.mandarin.drill import Item
from webapp.messages import N_, InputError
from webapp.practice.attempt import ATTEMPT_ID
from webapp.scoring.hearing import REASONS
from webapp.storage.database import db

ODD_VOICE = N_("This is far from the pitch of the child’s other words. Was it an adult?")


@dataclass(frozen=True)
class Take:
    """The browser chooses `id`, and keeps it when it has to send the recording again."""

    id: str
    visit_id: str
    position: int
    item: Item
    elicitation: Elicitation
    shows_pitch = False

    @classmethod
    def from_json(cls, message: object) -> "Take":
        """Check what the browser sent, before any sound is taken."""
        match message:
            case {
                "id": str(id_),
                "prompt": {"visit": str(visit_id), "item": int(position), "elicitation": how},
            } if ATTEMPT_ID.fullmatch(id_):
                item = _open_visit(visit_id).item(position)
                return cls(id_, visit_id, position, item, records.chosen(how, ELICITATION_NAMES))
        raise InputError(MALFORMED)

    @property
    def syllables(self) -> int:
        """Enough for the word twice: a take that ended on a prompt would pass for the child's."""
        return 2 * len(self.item.target().syllables)

    def judge(self, samples: Floats, utterance: slice | None = None) -> dict[str, Any]:
        """Commit the token. The outcome says whether the recording will do, and no more.

        The listener's `utterance` is its loudest voice, which may be the adult's. So every voice
        is kept, and only the wait before the first and after the last is dropped.
        """
        visit = _open_visit(self.visit_id)
        if not len(samples):
            raise InputError(REASONS["silent"])
        voices = utterances(samples)
        offset_s = voices[0][0] if voices else 0.0
        token = tokens.new_token(
            self.item,
            tokens.between(samples, offset_s, voices[-1][1]) if voices else samples,
            position=self.position,
            elicitation=self.elicitation,
            live=bool(utterance),
        )
        lock(visit.child)
        if earlier := db.session.get(Token, self.id):
            if earlier.visit_id != visit.id:
                raise InputError(MALFORMED)
            token = earlier
        else:
            token.id = self.id
            pass_item(visit, self.position)
            tokens.add(visit, token)
        db.session.commit()
        doubt = ODD_VOICE if token.id in odd_voices(visit.tokens) else token.result["reason"]
        return {
            "id": token.id,
            "offset_s": offset_s,
            "status": "withheld",
            "reason": doubt and gettext(doubt),
        }


def pass_item(visit: Visit, position: int) -> None:
    """Move on from a word, and set aside whatever was recorded for it."""
    takes = update(Token).filter_by(visit_id=visit.id, position=position)
    db.session.execute(takes.values(replaced=True))
    visit.reached = max(visit.reached, position + 1)


def _open_visit(visit_id: str) -> Visit:
    """A socket has no status codes, so a visit that is not the visitor's is bad input."""
    try:
        visit = own_visit(visit_id, "record")
    except NotFound as error:
        raise InputError(N_("This visit has been deleted, or is not yours.")) from error
    require_consent(visit.child)
    return visit
