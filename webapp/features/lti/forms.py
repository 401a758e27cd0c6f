"""The forms that add a platform, and that pick a set from inside one."""

from typing import Any

from wtforms import PasswordField, StringField, TextAreaField

from webapp.features.classroom.forms import NewAssignmentForm
from webapp.features.lti.addresses import MAX_URL_LENGTH, origin
from webapp.features.lti.tables import Platform
from webapp.messages import N_, InputError
from webapp.web.forms import Flag, Form, text

_TYPED_EXACTLY = {"maxlength": MAX_URL_LENGTH, "autocomplete": "off", "spellcheck": "false"}


def _origins(typed: str) -> str:
    urls = (each if "://" in each else f"https://{each}" for each in _words(typed).split())
    return " ".join(dict.fromkeys(map(origin, urls))) or origin(typed)


def _words(typed: str) -> str:
    return " ".join(typed.replace(",", " ").split())


def _url(typed: str) -> str:
    origin(typed.strip())
    return typed.strip()


def _filled(typed: str) -> str:
    if not typed.strip():
        raise InputError(N_("Fill in the issuer and the client id."))
    return typed.strip()


def _url_field(label: str) -> StringField:
    return text(label, _url, required=True, type="url", **_TYPED_EXACTLY)


class AddressForm(Form):
    addresses = text(N_("Address of Canvas or Moodle"), _origins, required=True, **_TYPED_EXACTLY)


class PlatformForm(AddressForm):
    issuer = text(N_("Issuer (platform id)"), _filled, required=True, **_TYPED_EXACTLY)
    client_id = text(N_("Client id"), _filled, required=True, **_TYPED_EXACTLY)
    login_url = _url_field(N_("Authentication request URL"))
    token_url = _url_field(N_("Access token URL"))
    keys_url = _url_field(N_("Public keyset URL"))
    deployments = text(N_("Deployment ids (optional)"), _words, **_TYPED_EXACTLY)
    active = Flag(N_("Let its courses open Tonetrace, and send them points"))


class RemovalForm(Form):
    """It is stale once the platform has more courses than its warning named."""

    current = PasswordField(
        N_("Your password, to confirm"),
        default="",
        render_kw={"required": True, "autocomplete": "current-password"},
    )

    def stored(self, row: Platform) -> dict[str, Any]:
        return {"courses": len(row.courses)}


class PickForm(NewAssignmentForm):
    """With no `set`, the assignment is made from `words`."""

    words = TextAreaField("", default="")
    columns = text()
