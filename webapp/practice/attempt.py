"""One try at saying a prompt, from the browser's description of it to the verdict."""

import re
from dataclasses import dataclass
from typing import Any

from flask_babel import gettext

from webapp.audio import SAMPLE_RATE, Floats
from webapp.audio.pitch import CEILING_HZ, FLOOR_HZ, to_semitones
from webapp.errors import MALFORMED
from webapp.messages import InputError
from webapp.practice.prompt import Prompt, find_prompt
from webapp.scoring.scorer import score
from webapp.scoring.voice import MAX_SPAN_ST, MIN_SPAN_ST, VoiceProfile

ATTEMPT_ID = re.compile(r"[0-9a-f]{32}")
MAX_PROFILE_SYLLABLES = 10**9


@dataclass(frozen=True)
class Attempt:
    """The browser chooses `id`, and keeps it when it has to send the recording again."""

    id: str
    prompt: Prompt
    profile: VoiceProfile | None

    @classmethod
    def from_json(cls, message: object) -> "Attempt":
        """Check what the browser sent."""
        match message:
            case {"id": str(id_), "prompt": ref, **rest} if ATTEMPT_ID.fullmatch(id_):
                return cls(id_, find_prompt(ref), plausible_profile(rest.get("profile")))
        raise InputError(MALFORMED)

    def judge(self, samples: Floats, utterance: slice | None = None) -> dict[str, Any]:
        """The result in the visitor's language, with the profile that they should keep.

        A live recording comes with its `utterance`, and the wait around that is left out: other
        people's talk in it would count as extra syllables.
        """
        part = utterance or slice(0, None)
        live = utterance is not None
        result = score(samples[part], self.prompt.target, profile=self.profile, live=live)
        outcome = _translated(result.to_json())
        outcome["syllables"] = [_translated(syllable) for syllable in outcome["syllables"]]
        grown = (self.profile or VoiceProfile()).merged(result.voice)
        return outcome | {
            "id": self.id,
            "offset_s": part.start / SAMPLE_RATE,
            "profile": vars(grown) if grown.syllables else None,
        }


def plausible_profile(message: object) -> VoiceProfile | None:
    """A guest's profile comes from their browser. One that no voice could have is forgotten."""
    match message:
        case {
            "centre_st": int() | float() as centre_st,
            "span_st": int() | float() as span_st,
            "syllables": int(syllables),
        } if (
            float(to_semitones(FLOOR_HZ)) <= centre_st <= float(to_semitones(CEILING_HZ))
            and MIN_SPAN_ST <= span_st <= MAX_SPAN_ST
            and 0 < syllables <= MAX_PROFILE_SYLLABLES
        ):
            return VoiceProfile(centre_st, span_st, syllables)
    return None


def _translated(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {key: gettext(fields[key]) for key in ("reason", "advice") if fields.get(key)}
