"""What the speaker is asked to say. The browser holds a reference; the server, its meaning."""

import json
from dataclasses import dataclass, replace
from typing import Any

from flask import abort, url_for

from webapp.drills.sources import find_set
from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.carriers import with_carrier
from webapp.mandarin.drill import DrillSet
from webapp.mandarin.target import MAX_TEXT_LENGTH, Target, readings
from webapp.messages import N_, InputError
from webapp.scoring.melody import target_melody
from webapp.web.errors import MALFORMED
from webapp.web.writing import written


@dataclass(frozen=True)
class Prompt:
    """A target, with the reference that finds it again."""

    ref: dict[str, str | int]
    target: Target
    meaning: str = ""
    recording_id: str | None = None
    picture_id: str | None = None
    exact: bool = False

    def to_json(self) -> dict[str, Any]:
        """All that a page needs to show it before any attempt."""
        return {
            "ref": self.ref,
            "melody": [vars(contour) for contour in target_melody(self.target)],
            "target": written(self.target),
            "meaning": self.meaning,
            "picture": self.picture_id
            and url_for("media.picture", set_id=self.ref["set"], index=self.ref["item"]),
        }


def set_prompts(drill_set: DrillSet, first: int, count: int) -> list[Prompt]:
    """A run of a set's items."""
    return [
        Prompt(
            {"set": drill_set.id, "item": index},
            item.target(),
            item.meaning,
            item.recording_id,
            item.picture_id,
            item.exact,
        )
        for index, item in enumerate(drill_set.items[first : first + count], first)
    ]


def typed_prompts(text: str) -> list[Prompt]:
    """Each reading of typed text, commonest first. A lone particle comes in its carrier word."""
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(N_("That is too long. Type a word or a short phrase."))
    return [
        Prompt({"text": text, "reading": index}, target, _meaning(target))
        for index, target in enumerate(map(with_carrier, readings(text)))
    ]


def typed_prompt(target: Target) -> Prompt:
    """The prompt that typing this very reading gives."""
    return typed_prompts(target.text)[0]


def fragment_prompt(target: Target) -> Prompt:
    """The same for a stretch of a phrase, which is a step on the way and is never reviewed."""
    prompt = typed_prompt(target)
    return replace(prompt, ref=prompt.ref | {"fragment": 1})


def _meaning(target: Target) -> str:
    """Nothing for pinyin alone, which many words share."""
    return target.hanzi and lexicon.meaning(
        lexicon.Word(hanzi.simplified(target.hanzi), target.pinyin)
    )


def find_prompt(ref: object) -> Prompt:
    """The prompt that a reference from the browser names."""
    match ref:
        case {"text": str(text), "fragment": 1}:
            return fragment_prompt(typed_prompts(text)[0].target)
        case {"text": str(text), "reading": int(index)}:
            prompts = typed_prompts(text)
            if 0 <= index < len(prompts):
                return prompts[index]
        case {"set": str(set_id), "item": int(index)}:
            drill_set = find_set(set_id)
            if 0 <= index < len(drill_set.items):
                return set_prompts(drill_set, index, 1)[0]
    raise InputError(MALFORMED)


def prompt_in(parameter: str) -> Prompt:
    """The prompt whose reference a request gives as JSON."""
    try:
        ref = json.loads(parameter)
    except ValueError, RecursionError:
        abort(400)
    return find_prompt(ref)
