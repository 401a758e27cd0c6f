"""A child's turn at the microphone. The recorder sends it as it sends a learner's attempt."""

from dataclasses import asdict, dataclass
from typing import Any

from flask_babel import gettext
from sqlalchemy import select, update
from werkzeug.exceptions import NotFound

from webapp.audio import Floats
from webapp.drills.storing import RECORDING_ID, store_once
from webapp.features.clinic import records, tokens
from webapp.features.clinic.access import hold_consent, own_visit, require_consent
from webapp.features.clinic.tables import ELICITATION_NAMES, Elicitation, Visit, VisitToken
from webapp.features.clinic.utterances import odd_voices, utterances
from webapp.mandarin.drill import Item
from webapp.messages import N_, InputError
from webapp.scoring.segmentation import REASONS
from webapp.storage.database import db
from webapp.web.errors import MALFORMED

ODD_VOICE = N_("This is far from the pitch of the child’s other words. Was it an adult?")


@dataclass(frozen=True)
class TakeOutcome:
    """Whether a take will do. It has no verdict, so the clinician can still judge it blind."""

    id: str
    offset_s: float  # The wait that was cut from the start.
    reason: str | None  # Why it may need to be taken again.
    kept: bool  # False if nobody spoke, so that the word is still to say.

    def to_json(self) -> dict[str, Any]:
        """As the recorder expects it."""
        return asdict(self) | {"status": "withheld"}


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
    def from_json(cls, message: object) -> Take:
        """Check what the browser sent, before any sound is taken."""
        match message:
            case {
                "id": str(id_),
                "prompt": {"visit": str(visit_id), "item": int(position), "elicitation": how},
            } if RECORDING_ID.fullmatch(id_):
                item = _open_visit(visit_id).item(position)
                return cls(id_, visit_id, position, item, records.chosen(how, ELICITATION_NAMES))
        raise InputError(MALFORMED)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The word twice: a take that ended on a prompt would pass for the child's."""
        return 2 * self.item.target().spellings

    def judge(self, samples: Floats, utterance: slice | None = None) -> TakeOutcome:
        """Store the token. The outcome says whether the recording will do, and no more.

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
        hold_consent(visit.child)

        def add() -> VisitToken:
            token.id = self.id
            token.replaced = token.is_silent
            if not token.is_silent:
                pass_item(visit, self.position)
            tokens.add(visit, token)
            return token

        stored = store_once(VisitToken, self.id, add, visit_id=visit.id)
        is_odd = stored.id in odd_voices(visit.tokens)
        doubt = gettext(ODD_VOICE) if is_odd else stored.translated(stored.result["reason"])
        return TakeOutcome(stored.id, offset_s, doubt, not stored.is_silent)


def pass_item(visit: Visit, position: int) -> None:
    """Set aside whatever was recorded for a word, and move on to the next that has no take."""
    _set_aside(visit, position)
    in_use = select(VisitToken.position).filter_by(visit_id=visit.id, replaced=False)
    to_say = set(range(max(visit.reached, position + 1), len(visit.items)))
    visit.reached = min(to_say - set(db.session.scalars(in_use)), default=len(visit.items))


def redo_item(visit: Visit, position: int) -> None:
    """Set aside whatever was recorded for a word, and resume there."""
    _set_aside(visit, position)
    visit.reached = min(visit.reached, position)


def _set_aside(visit: Visit, position: int) -> None:
    takes = update(VisitToken).filter_by(visit_id=visit.id, position=position)
    db.session.execute(takes.values(replaced=True))


def _open_visit(visit_id: str) -> Visit:
    """A socket has no status codes, so a visit that is not the visitor's is bad input."""
    try:
        visit = own_visit(visit_id, "record")
    except NotFound as error:
        raise InputError(N_("This visit has been deleted, or is not yours.")) from error
    require_consent(visit.child)
    return visit
