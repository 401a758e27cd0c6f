"""Making an account, proving that it is yours, and changing its password."""

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError

from webapp.accounts import identity, links, ownership, signals, throttle
from webapp.accounts.credentials import (
    find_account,
    hash_password,
    password_matches,
    tidy_name,
    username_of,
)
from webapp.accounts.forms import DeletionForm, EntryForm
from webapp.accounts.tables import Link, Person
from webapp.messages import N_, InputError
from webapp.storage.database import db


def create_account(name: str, password: str, invitation: Link | None = None) -> Person:
    """A learner, or whatever an invitation says. A guest becomes the account, progress and all."""
    throttle.count_sign_up()
    username = username_of(name)
    password_hash = hash_password(password, username)
    if invitation:
        links.spend(invitation)
    guest = identity.visitor()
    person = guest if guest.is_guest and guest.id else Person()
    person.role = invitation.role if invitation and invitation.role else "learner"
    person.name, person.username, person.password_hash = tidy_name(name), username, password_hash
    db.session.add(person)
    try:
        db.session.flush()
    except IntegrityError as error:
        raise InputError(N_("That username is taken. Choose another, or sign in.")) from error
    return person


def authenticate(name: str, password: str) -> Person:
    """The person whose username and password these are."""
    with throttle.password_guess(username_of(name)):
        person = find_account(name)
        if not password_matches(person, password) or person is None:
            raise InputError(N_("The username or the password is not right."))
        return person


def enter(person: Person, form: EntryForm) -> None:
    """Sign in. The guest in this browser ends: their rows are brought along, or deleted."""
    guest = identity.visitor()
    if guest.is_guest and guest.id:
        if form.bring.data:
            ownership.adopt(guest, person)
        else:
            ownership.erase(guest)
    identity.sign_in(person, remember=form.remember.data)


def confirm(person: Person, password: str) -> None:
    """Ask for the password again, before something that cannot be undone."""
    with throttle.password_guess(person.username or person.id):
        if person.password_hash and not password_matches(person, password):
            raise InputError(N_("That is not your current password."))


def delete_account(person: Person, form: DeletionForm) -> None:
    """Check the visitor's password, pass the person's classes on if asked, and erase them."""
    confirm(identity.visitor(), form.current.data)
    if form.heir.data:
        heir = find_account(form.heir.data)
        signals.handing_over.send(person, heir=None if heir is person else heir)
    ownership.erase(person)


def set_password(person: Person, password: str, reset: Link | None = None) -> None:
    """Change the password, and sign the person out everywhere."""
    password_hash = hash_password(password, person.username or "")
    if reset:
        links.spend(reset)
        signals.password_reset.send(person)
    person.password_hash = password_hash
    db.session.execute(delete(Link).filter_by(person_id=person.id))
    identity.sign_out_everywhere(person)
    throttle.forgive(person.username or person.id)
