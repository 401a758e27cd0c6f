"""Filling in, sharing and deleting a child's record."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import TypeVar

from blinker import Signal

from webapp.accounts.credentials import find_account, tidy_name
from webapp.accounts.identity import visitor
from webapp.accounts.tables import Person
from webapp.features.clinic.access import lock, log, own_children
from webapp.features.clinic.forms import (
    ChildForm,
)
from webapp.features.clinic.tables import Child, Visit
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db, purge_deleted
from webapp.storage.tables import Deletion
from webapp.web.errors import MALFORMED
from webapp.web.forms import tidy_note
from webapp.web.transactions import after_commit

MAX_AGE_YEARS = 30

# Sent with a Child whose voice may no longer serve as a reference, before that is committed.
# `visit` names the visit, if only one is going.
child_leaving = Signal()

Choice = TypeVar("Choice", bound=str)


def create(form: ChildForm) -> Child:
    """A record that only the visitor can open."""
    child = Child(clinicians=[visitor()], **_fields(form, None))
    db.session.add(child)
    db.session.flush()
    log(child.id, "create")
    return child


def update(child: Child, form: ChildForm) -> None:
    """Take the form's values."""
    fields = _fields(form, child)
    if child.reference and not (fields["reference"] and fields["consent_on"]):
        child_leaving.send(child)
    consent_changes = bool(child.consent_on) != bool(fields["consent_on"])
    for name, value in fields.items():
        setattr(child, name, value)
    consent = N_("Consent given") if child.consent_on else N_("Consent withdrawn")
    log(child.id, "edit", consent if consent_changes else "")


def share(child: Child, username: str) -> Person:
    """Give a colleague the same rights as the visitor's."""
    colleague = find_account(username)
    if not colleague or colleague.role != "clinician":
        raise InputError(N_("No clinician has the username “%(name)s”."), name=username.strip())
    if colleague not in child.clinicians:
        child.clinicians.append(colleague)
        log(child.id, "share", f"+ {colleague.name}")
    return colleague


def unshare(child: Child, clinician_id: str) -> None:
    """Take a clinician off the record, as long as another stays."""
    lock(child)
    for leaving in [each for each in child.clinicians if each.id == clinician_id]:
        child.clinicians.remove(leaving)
        if not any(each.role == "clinician" for each in child.clinicians):
            raise InputError(N_("A record needs a clinician. Add a colleague first, or delete it."))
        log(child.id, "share", f"− {leaving.name}")


def delete_child(child: Child, typed_pseudonym: str) -> None:
    """Delete the record and every recording in it, from the database's files too."""
    if tidy_name(typed_pseudonym).casefold() != child.pseudonym.casefold():
        raise InputError(N_("That is not this child’s pseudonym, so nothing was deleted."))
    child_leaving.send(child)
    _erase(child, child.id, N_("The whole record"))


def delete_visit(visit: Visit) -> None:
    """Like `delete_child`, for one visit."""
    child_leaving.send(visit.child, visit=visit)
    _erase(visit, visit.child_id, N_("One visit"))


def past_day(typed: str, child_born_on: date) -> date:
    """A day in the child's life so far. It may already be tomorrow where the clinic is."""
    day = _day(typed)
    if not child_born_on <= day <= now().date() + timedelta(days=1):
        raise InputError(N_("%(day)s is in the future, or before the child was born."), day=day)
    return day


def chosen[Choice: str](typed: object, names: Mapping[Choice, str]) -> Choice:
    """The one of a menu's values that was sent."""
    for choice in names:
        if choice == typed:
            return choice
    raise InputError(MALFORMED)


def _fields(form: ChildForm, child: Child | None) -> dict[str, object]:
    born_on = _birth_month(form.born.data)
    implanted_on = _day(form.implanted_on.data) if form.implanted_on.data else None
    side = form.side.data or None
    if implanted_on and implanted_on < born_on:
        raise InputError(N_("The implant date is before the child was born."))
    if form.reference.data and (implanted_on or side):
        raise InputError(N_("A reference child has normal hearing, so no implant date or side."))
    has_consent = form.consent.data
    if has_consent and not tidy_note(form.consent_by.data):
        raise InputError(N_("Say who gave consent, such as “mother”."))
    return {
        "pseudonym": _unused_pseudonym(form.pseudonym.data, child),
        "born_on": born_on,
        "reference": form.reference.data,
        "implanted_on": implanted_on,
        "side": side,
        "device_notes": form.device_notes.data,
        "consent_on": past_day(form.consent_on.data, born_on) if has_consent else None,
        "consent_by": tidy_name(form.consent_by.data) if has_consent else "",
    }


def _unused_pseudonym(typed: str, child: Child | None) -> str:
    pseudonym = tidy_name(typed)
    others = (other for other in db.session.scalars(own_children()) if other is not child)
    is_new = not child or pseudonym != child.pseudonym
    if is_new and any(other.pseudonym.casefold() == pseudonym.casefold() for other in others):
        raise InputError(N_("You already have a child called “%(name)s”."), name=pseudonym)
    return pseudonym


def _birth_month(typed: str) -> date:
    """Some browsers have no month picker, so it may have been typed."""
    today = now().date()
    if match := re.fullmatch(r"\s*(\d{4})[-/.年 ](0?[1-9]|1[0-2])月?\s*", typed):
        year, month = map(int, match.groups())
        if (today.year - MAX_AGE_YEARS, 1) <= (year, month) <= (today.year, today.month):
            return date(year, month, 1)
    raise InputError(N_("Give the year and month of birth, as in 2022-03."))


def _day(typed: str) -> date:
    try:
        return date.fromisoformat(typed)
    except ValueError as error:
        raise InputError(N_("Give the date as year, month and day, as in 2025-06-30.")) from error


def _erase(row: Child | Visit, child_id: str, what: str) -> None:
    db.session.add(Deletion.of(row))
    db.session.delete(row)
    log(child_id, "delete", what)
    after_commit(purge_deleted)
