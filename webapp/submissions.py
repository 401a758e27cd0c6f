"""What a recording is for. The socket and the upload take every kind alike."""

from typing import Any, Protocol

from webapp.audio import Floats
from webapp.clinic.takes import Take
from webapp.games.turns import Play
from webapp.practice.attempt import Submission


class Submitted(Protocol):
    """A recording's purpose, checked before its audio is taken."""

    @property
    def syllables(self) -> int:
        """How many to listen for."""

    @property
    def shows_pitch(self) -> bool:
        """Whether the speaker may follow their pitch live."""

    def judge(self, samples: Floats, utterance: slice | None = None) -> dict[str, Any]:
        """Store what is to be kept, then give the outcome."""


def read_submission(message: object) -> Submitted:
    """The kind that the browser's prompt names."""
    match message:
        case {"prompt": {"round": _}}:
            return Play.from_json(message)
        case {"prompt": {"visit": _}}:
            return Take.from_json(message)
    return Submission.from_json(message)
