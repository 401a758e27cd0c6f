"""The forms for entering, changing and deleting an account."""

from typing import Any

from wtforms import (
    PasswordField,
    StringField,
)

from webapp.accounts import signals
from webapp.accounts.credentials import MAX_NAME_LENGTH, MIN_PASSWORD_LENGTH, tidy_name
from webapp.accounts.tables import ROLE_NAMES, Person
from webapp.messages import N_
from webapp.web.forms import Flag, Form, choice, text


def name_field(label: str, **attributes: object) -> StringField:
    """The name of a person, a class or a list."""
    usual = {"required": True, "maxlength": MAX_NAME_LENGTH, "autocomplete": "off"}
    return text(label, tidy_name, **usual | attributes)


def _username() -> StringField:
    return name_field(
        N_("Username"), autocomplete="username", autocapitalize="off", spellcheck="false"
    )


def _current_password(label: str) -> PasswordField:
    attributes = {"required": True, "autocomplete": "current-password"}
    return PasswordField(label, default="", render_kw=attributes)


def _new_password(label: str) -> PasswordField:
    attributes = {
        "required": True,
        "minlength": MIN_PASSWORD_LENGTH,
        "autocomplete": "new-password",
    }
    return PasswordField(label, default="", render_kw=attributes)


class EntryForm(Form):
    """What every way of signing in asks."""

    remember = Flag(N_("Keep me signed in on this device"))
    bring = Flag(
        N_(
            "The guest practice in this browser is mine. "
            "Add it to my account instead of deleting it."
        ),
        default=True,
    )


class SignInForm(EntryForm):
    username = _username()
    password = _current_password(N_("Password"))


class SignUpForm(EntryForm):
    username = _username()
    password = _new_password(N_("Password"))


class ResetForm(EntryForm):
    password = _new_password(N_("New password"))


class PasswordForm(Form):
    current = _current_password(N_("Current password"))
    password = _new_password(N_("New password"))


class DeletionForm(Form):
    """It is stale once the account holds more than its warning named."""

    current = _current_password(N_("Your password, to confirm"))
    heir = text(
        N_("Pass the classes to (a teacher’s username)"),
        str.strip,
        autocomplete="off",
        autocapitalize="off",
    )

    def stored(self, row: Person) -> dict[str, Any]:
        return {
            "classes": [each for _, found in signals.listing_classes.send(row) for each in found]
        }


class InvitationForm(Form):
    name = name_field(N_("Who it is for"))
    role = choice(N_("Role"), {"teacher": N_("Teacher"), "clinician": N_("Clinician")})


class RoleForm(Form):
    role = choice(N_("Role"), {role: name for role, name in ROLE_NAMES.items() if role != "guest"})
