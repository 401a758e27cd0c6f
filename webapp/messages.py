"""Sentences for people, from code that knows nothing of their language."""


def N_(sentence: str) -> str:  # noqa: N802 (the name that gettext tools look for)
    """Mark a sentence for translation and return it unchanged."""
    return sentence


class InputError(ValueError):
    """Input that cannot be used. `template` is an `N_` sentence with %(name)s places."""

    status = 422  # Over HTTP.

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values
