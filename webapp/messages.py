"""Sentences for people, from code that knows nothing of their language."""

from collections.abc import Callable
from dataclasses import dataclass, field


def N_(sentence: str) -> str:  # noqa: N802 (the name that gettext tools look for)
    """Mark a sentence for translation and return it unchanged."""
    return sentence


@dataclass(frozen=True)
class Sentence:
    """An `N_` sentence, the values for its %(name)s places, and the syllable that it is about."""

    template: str
    values: dict[str, str] = field(default_factory=dict)
    about: str = ""

    def translated(self, gettext: Callable[[str], str]) -> str:
        """The sentence in the language that `gettext` gives."""
        words = gettext(self.template) % self.values
        return f"{self.about}: {words}" if self.about else words

    def __str__(self) -> str:
        return self.translated(str)


class InputError(ValueError):
    """Input that cannot be used. `template` is an `N_` sentence with %(name)s places."""

    status = 422  # Over HTTP.

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values
