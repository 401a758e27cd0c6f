"""What a recording is for. The socket and the upload take every kind alike."""

from typing import Any, Protocol

from webapp.audio import Floats
from webapp.features.clinic.takes import Take
from webapp.features.games.turns import Play
from webapp.features.practice.submission import Submission


class Outcome(Protocol):
    """What the speaker is told of a recording."""

    def to_json(self) -> dict[str, Any]:
        """The reply to the page."""


class Submitted(Protocol):
    """A recording's purpose, checked before its audio is taken."""

    @property
    def spellings(self) -> tuple[str, ...]:
        """The syllables to listen for, without their tones."""

    @property
    def shows_pitch(self) -> bool:
        """Whether the speaker may follow their pitch live."""

    def judge(self, samples: Floats, utterance: slice | None = None) -> Outcome:
        """Store what is to be kept, and give the outcome. The caller commits before it answers."""


def read_submission(message: object) -> Submitted:
    """The kind that the browser's prompt names."""
    match message:
        case {"prompt": {"round": _}}:
            return Play.from_json(message)
        case {"prompt": {"visit": _}}:
            return Take.from_json(message)
    return Submission.from_json(message)
