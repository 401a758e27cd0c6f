"""What the speaker is asked to say. The browser holds a reference; the server, its meaning."""

from dataclasses import dataclass
from typing import Any

from webapp.errors import MALFORMED
from webapp.mandarin.target import Target, readings
from webapp.messages import N_, InputError
from webapp.practice.sources import find_set
from webapp.scoring.melody import target_melody

MAX_TEXT_LENGTH = 200


@dataclass(frozen=True)
class Prompt:
    """A target, with the reference that finds it again."""

    ref: dict[str, str | int]
    target: Target
    meaning: str = ""

    def to_json(self) -> dict[str, Any]:
        """All that a page needs to show it before any attempt."""
        return {
            "ref": self.ref,
            "target": self.target.to_json(),
            "meaning": self.meaning,
            "melody": [vars(contour) for contour in target_melody(self.target)],
        }


def typed_prompts(text: str) -> list[Prompt]:
    """Each reading of typed text, commonest first."""
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(N_("That is too long. Type a word or a short phrase."))
    return [
        Prompt({"text": text, "reading": index}, target)
        for index, target in enumerate(readings(text))
    ]


def find_prompt(ref: object) -> Prompt:
    """The prompt that a reference from the browser names."""
    match ref:
        case {"text": str(text), "reading": int(index)}:
            prompts = typed_prompts(text)
            if 0 <= index < len(prompts):
                return prompts[index]
        case {"set": str(set_id), "item": int(index)}:
            items = find_set(set_id).items
            if 0 <= index < len(items):
                item = items[index]
                return Prompt({"set": set_id, "item": index}, item.target(), item.meaning)
    raise InputError(MALFORMED)
