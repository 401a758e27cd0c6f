"""Filling in, sharing and deleting a child's record."""

import re
from collections.abc import Mapping
from datetime import date, timedelta

from blinker import Signal
from sqlalchemy import select

from webapp.accounts.credentials import find_account, tidy_name
from webapp.accounts.identity import visitor
from webapp.accounts.tables import Person
from webapp.features.clinic.access import log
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
from webapp.web.transactions import after_commit, lock

MAX_AGE_YEARS = 30
CONSENT_FIELDS = {"consent_on", "consent_by"}
CONSENT_GIVEN = N_("Consent given")

# Sent with a Child whose voice may no longer serve as a reference, before that is committed.
# `visit` names the visit, if only one is going.
child_leaving = Signal()
# Sent with a Child whose guardian has just withdrawn consent, before that is committed.
consent_withdrawn = Signal()


def create(form: ChildForm) -> Child:
    """A record that only the visitor can open."""
    child = Child(**_fields(form))
    _require_unused(child, [visitor()])
    _check_dates(child, changed={"born_on", "implanted_on"})
    child.clinicians = [visitor()]
    db.session.add(child)
    db.session.flush()
    log(child.id, "create")
    if child.consent_on:
        log(child.id, "consent", CONSENT_GIVEN)
    return child


def update(child: Child, form: ChildForm) -> None:
    """Take the form's values. Only changes are checked, so no old slip holds up a withdrawal."""
    fields, had_consent = _fields(form), bool(child.consent_on)
    changed = {name for name, value in fields.items() if getattr(child, name) != value}
    if child.reference and not (fields["reference"] and fields["consent_on"]):
        child_leaving.send(child)
    for name, value in fields.items():
        setattr(child, name, value)
    if "pseudonym" in changed:
        _require_unused(child, child.clinicians)
    _check_dates(child, changed)
    if changed - CONSENT_FIELDS:
        log(child.id, "edit")
    if had_consent and not child.consent_on:
        log(child.id, "consent", N_("Consent withdrawn"))
        consent_withdrawn.send(child)
    elif changed & CONSENT_FIELDS:
        log(child.id, "consent", N_("Who gave it, or when") if had_consent else CONSENT_GIVEN)


def share(child: Child, username: str) -> Person:
    """Give a colleague the same rights as the visitor's."""
    colleague = find_account(username)
    if not colleague or not colleague.may_keep_records:
        raise InputError(N_("No clinician has the username “%(name)s”."), name=username.strip())
    if colleague not in child.clinicians:
        _require_unused(child, [colleague])
        child.clinicians.append(colleague)
        log(child.id, "share", f"+ {colleague.name}")
    return colleague


def unshare(child: Child, clinician_id: str) -> None:
    """Take a clinician off the record, as long as another stays."""
    lock(child)
    for leaving in [each for each in child.clinicians if each.id == clinician_id]:
        child.clinicians.remove(leaving)
        if not any(each.may_keep_records for each in child.clinicians):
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


def _fields(form: ChildForm) -> dict[str, object]:
    born_on = _birth_month(form.born.data)
    implanted_on = _day(form.implanted_on.data) if form.implanted_on.data else None
    side = form.side.data or None
    if form.reference.data and (implanted_on or side):
        raise InputError(N_("A reference child has normal hearing, so no implant date or side."))
    has_consent = form.consent.data
    if has_consent and not tidy_note(form.consent_by.data):
        raise InputError(N_("Say who gave consent, such as “mother”."))
    return {
        "pseudonym": form.pseudonym.data,
        "born_on": born_on,
        "reference": form.reference.data,
        "implanted_on": implanted_on,
        "side": side,
        "device_notes": form.device_notes.data,
        "voice": form.voice.data,
        "consent_on": past_day(form.consent_on.data, born_on) if has_consent else None,
        "consent_by": tidy_name(form.consent_by.data) if has_consent else "",
    }


def _check_dates(child: Child, changed: set[str]) -> None:
    if child.implanted_on and "implanted_on" in changed:
        past_day(child.implanted_on.isoformat(), child.born_on)
    if "born_on" not in changed:
        return
    if child.implanted_on and child.implanted_on < child.born_on:
        raise InputError(N_("The implant date is before the child was born."))
    if child.visits and child.visits[0].day < child.born_on:
        raise InputError(
            N_("The visit of %(day)s would be before the child was born."), day=child.visits[0].day
        )


def _require_unused(child: Child, clinicians: list[Person]) -> None:
    """No clinician may have two children of one name, or they could open the wrong record."""
    pseudonym = child.pseudonym
    for clinician in clinicians:
        clinician.lock()
        theirs = db.session.scalars(select(Child).where(Child.clinicians.contains(clinician)))
        if any(c is not child and c.pseudonym.casefold() == pseudonym.casefold() for c in theirs):
            if clinician is visitor():
                raise InputError(N_("You already have a child called “%(name)s”."), name=pseudonym)
            raise InputError(
                N_("%(colleague)s already has a child called “%(name)s”. Use another pseudonym."),
                colleague=clinician.name,
                name=pseudonym,
            )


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
