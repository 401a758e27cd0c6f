"""The base of every form with fields. docs/architecture.md says how to write one."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, Self

import wtforms
from flask import render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import get_locale, gettext
from wtforms import BooleanField, Field, SelectField, StringField, TextAreaField

from webapp.messages import N_, InputError
from webapp.storage.base import Base
from webapp.web.errors import MALFORMED
from webapp.web.language import explain
from webapp.web.transactions import lock, rollback

MAX_NOTE_LENGTH = 1000


class StaleFormError(InputError):
    """What the form would overwrite has changed since it was shown."""

    status = 409

    def __init__(self) -> None:
        super().__init__(
            N_(
                "This was changed after you opened it, so nothing was saved. "
                "The newer version is shown. Check it, then save again."
            )
        )


class Form(wtforms.Form):  # type: ignore[misc]
    """Fields whose labels are `N_` sentences. Given a `row`, it edits that row.

    It then starts with the row's values, and is refused if any has changed by the time it is sent.
    """

    def __init__(self, row: Base | None = None) -> None:
        super().__init__(meta={"locales": [str(get_locale()).split("_")[0]]})
        self.row = row
        self.error: str | None = None
        self.changed: set[str] = set()  # The names in `stored` that someone else has changed.
        if row:
            self.process(data=self.stored(row))

    def stored(self, row: Any) -> dict[str, Any]:
        """What the person is shown of the row, by name. By default, the fields' namesakes."""
        return {field.name: getattr(row, field.name) for field in self if hasattr(row, field.name)}

    @property
    def seen(self) -> str:
        """A digest of each stored value, which the page sends back in a field of this name."""
        stored = self.stored(self.row) if self.row else {}
        return " ".join(
            f"{name}:{hashlib.sha256(repr(value).encode()).hexdigest()[:12]}"
            for name, value in stored.items()
        )

    def read(self) -> Self:
        """Take the request's fields. Raises `InputError` if they are bad, or stale."""
        self.process(request.form)
        if self.row and (seen := request.form.get("seen")):
            lock(self.row)
            differing = set(seen.split()) - set(self.seen.split())
            self.changed = {each.partition(":")[0] for each in differing}
        if self.changed:
            for name, value in self.stored(self.row).items():
                if name in self.changed and name in self:  # The rest keep what was typed.
                    self[name].process(None, value)
                    self[name].raw_data = None
            raise StaleFormError
        if not self.validate():
            field = next(field for field in self if field.errors)
            if not field.label.text:  # Nobody typed it.
                raise InputError(MALFORMED)
            why, name = field.errors[0], gettext(field.label.text)
            raise InputError(N_("%(word)s: %(why)s"), word=name, why=why)
        return self

    def respond(
        self, act: Callable[[], ResponseReturnValue], show: Callable[[], str]
    ) -> ResponseReturnValue:
        """`show` the page, or read a POST and `act`. Bad input undoes the act and is shown."""
        if request.method != "POST":
            return show()
        try:
            self.read()
            return act()
        except InputError as error:
            rollback()
            self.error = explain(error)
            return show(), error.status

    def page(
        self, act: Callable[[], ResponseReturnValue], template: str, **context: object
    ) -> ResponseReturnValue:
        """`respond` with a template, which knows this form as `form`."""
        return self.respond(act, lambda: render_template(template, form=self, **context))


class Flag(BooleanField):  # type: ignore[misc]
    """A tick box or a named button: true if it was sent at all."""

    false_values = (False,)


def text(label: str = "", tidy: Callable[[str], str] = str, **attributes: object) -> StringField:
    """One line. `tidy` turns it into the field's `data`, or raises `InputError`."""
    return StringField(label, [_tidied(tidy)], default="", render_kw=attributes)


def note(label: str = "") -> TextAreaField:
    """Free text of a bounded length."""
    attributes = {"rows": 2, "maxlength": MAX_NOTE_LENGTH}
    return TextAreaField(label, [_tidied(tidy_note)], default="", render_kw=attributes)


def choice(label: str, names: Mapping[Any, str], **options: object) -> SelectField:
    """One of these values, each of which has an `N_` name."""
    return SelectField(
        label, choices=lambda: {value: gettext(name) for value, name in names.items()}, **options
    )


def tidy_note(typed: str) -> str:
    """Free text of a bounded length, with each line break as one character."""
    tidy = "\n".join(typed.replace("\0", "").strip().splitlines())
    if len(tidy) > MAX_NOTE_LENGTH:
        raise InputError(N_("Write at most %(limit)s characters."), limit=MAX_NOTE_LENGTH)
    return tidy


def _tidied(tidy: Callable[[str], str]) -> Callable[[Form, Field], None]:
    return lambda _form, field: setattr(field, "data", tidy(field.data or ""))
