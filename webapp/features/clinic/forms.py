"""The clinic's forms."""

from typing import Any

from wtforms import SelectField, StringField

from webapp.accounts.credentials import MAX_NAME_LENGTH
from webapp.accounts.forms import name_field
from webapp.features.clinic.tables import (
    ELICITATION_NAMES,
    PROTOCOL_NAMES,
    SIDE_NAMES,
    VOICE_NAMES,
    Child,
    Visit,
    VisitToken,
)
from webapp.messages import N_
from webapp.web.forms import Flag, Form, choice, note, text

TODAY = {"type": "date", "required": True, "data-today": ""}  # clinic/today.js fills it in.


class ChildForm(Form):
    pseudonym = name_field(N_("Pseudonym"))
    born = text(N_("Month of birth"), type="month", placeholder="2022-03", required=True)
    implanted_on = text(N_("Implant date"), type="date")
    side = choice(N_("Side"), {"": N_("No implant"), **SIDE_NAMES}, default="")
    device_notes = note(N_("Device notes"))
    reference = Flag(N_("This child has normal hearing, and may serve as a reference"))
    voice = choice(N_("Voice for prompts and listening"), VOICE_NAMES, default="built-in")
    consent = Flag(
        N_("A guardian has agreed that this child’s voice is recorded, stored and assessed")
    )
    consent_by = text(N_("Given by"), maxlength=MAX_NAME_LENGTH)
    consent_on = StringField(N_("Given on"), default="", render_kw=TODAY)

    def stored(self, row: Child) -> dict[str, Any]:
        return super().stored(row) | {
            "born": row.born_on.isoformat()[:7],
            "implanted_on": str(row.implanted_on or ""),
            "side": row.side or "",
            "consent": bool(row.consent_on),
            "consent_on": str(row.consent_on or ""),
        }


class SharingForm(Form):
    username = text(
        N_("A colleague’s username"), required=True, autocomplete="off", autocapitalize="off"
    )
    remove = text()


class ChildDeletionForm(Form):
    pseudonym = name_field(N_("Type the pseudonym, to confirm"))


class VisitForm(Form):
    protocol = choice(N_("Protocol"), PROTOCOL_NAMES, default="short")
    set = text(N_("Word list"))
    day = StringField(N_("Date of the visit"), default="", render_kw=TODAY)
    note = note(N_("Note"))


class VisitDetailsForm(Form):
    day = text(N_("Date of the visit"), type="date", required=True)
    conclusion = note(N_("Your note for the report"))
    note = note(N_("Note"))

    def stored(self, row: Visit) -> dict[str, Any]:
        return super().stored(row) | {"day": str(row.day)}


class HeardForm(Form):
    heard = text()


class ElicitationForm(Form):
    how = choice("", ELICITATION_NAMES)


class TrialForm(Form):
    voice = choice("", VOICE_NAMES)
    choice = SelectField("", choices=("left", "right", "skip"))


class FileForm(Form):
    """`day` and `note` are for the visit, if this file is its first."""

    day = text()
    note = note()
    pinyin = text()
    hanzi = text()
    elicitation = choice("", ELICITATION_NAMES)
    prompted = Flag("")


class PreviewForm(Form):
    """The files' names, one to a line, and the list that describes them, if there is one."""

    names = text()
    list = text()


class TokenForm(Form):
    """`edit` and `undo` are buttons. `run` says that the next token is to follow."""

    edit = text()
    undo = Flag("")
    run = Flag("")
    word = text(N_("The word that was asked for"), required=True, autocomplete="off")
    start_s = text(N_("From (seconds)"), type="number", min=0, step="any", required=True)
    end_s = text(N_("To (seconds)"), type="number", min=0, step="any", required=True)

    def stored(self, row: VisitToken) -> dict[str, Any]:
        return {
            "start_s": f"{row.start_s:.2f}",
            "end_s": f"{row.end_s or row.length_s:.2f}",
            "octaves": row.octaves,
        }
