"""Judging a learner's attempt, and what they may see of it."""

from dataclasses import dataclass
from typing import Any

from webapp.accounts.tables import Person
from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.flac import to_flac
from webapp.audio.pcm import from_pcm, to_pcm
from webapp.drills.tables import Attempt, Recording
from webapp.mandarin.target import Target
from webapp.scoring.scorer import model_version
from webapp.scoring.voice import VoiceProfile
from webapp.server.scoring_pool import score

MAX_UTC_OFFSET_MIN = 14 * 60


@dataclass(frozen=True)
class AttemptOutcome:
    """What the speaker may see of an attempt."""

    id: str
    offset_s: float  # The wait that was cut from the start.
    result: dict[str, Any] | None  # The stored `Result`, translated. None while it is withheld.
    profile: dict[str, Any] | None = None  # Their `VoiceProfile`, just after the attempt.
    once_more: bool = False  # It is withheld and unsure, so the test asks for it again.

    def to_json(self) -> dict[str, Any]:
        """The result's fields stand beside the others."""
        about = {"id": self.id, "offset_s": self.offset_s, "profile": self.profile}
        withheld = {"status": "withheld"} | ({"once_more": True} if self.once_more else {})
        return about | (self.result or withheld)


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
    result = score(samples, target, profile=profile, live=bool(utterance))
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


def outcome_of(attempt: Attempt) -> AttemptOutcome:
    """What the speaker may see of an attempt, in the visitor's language."""
    if attempt.withheld:
        return AttemptOutcome(attempt.id, attempt.offset_s, None, once_more=attempt.unsure)
    return AttemptOutcome(attempt.id, attempt.offset_s, verdict_of(attempt))


def verdict_of(attempt: Attempt) -> dict[str, Any]:
    """Its result in the visitor's language, withheld or not."""

    def translated(fields: dict[str, Any]) -> dict[str, Any]:
        worded = fields.keys() & {"reason", "advice", "hint"}
        return fields | {key: attempt.translated(fields[key]) for key in worded}

    result = {key: value for key, value in attempt.result.items() if key != "sentences"}
    return translated(result) | {"syllables": [translated(s) for s in result["syllables"]]}
