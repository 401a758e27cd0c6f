"""Usernames and passwords: what is allowed, and how they are checked."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import select

from webapp.accounts.tables import Person
from webapp.messages import N_, InputError
from webapp.storage.database import db

MAX_NAME_LENGTH = 60
MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 256

_HASHER = PasswordHasher(time_cost=3, memory_cost=12 * 1024, parallelism=1)
# Any thread that hashes keeps those 12 MiB in its own heap, so a whole class shares one thread.
_HASHING = ThreadPoolExecutor(1)


def tidy_name(typed: str) -> str:
    """A name on one line, whichever keyboard it was typed on."""
    name = " ".join(unicodedata.normalize("NFKC", typed).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(N_("Type a name of up to %(limit)s characters."), limit=MAX_NAME_LENGTH)
    return name


def username_of(typed: str) -> str:
    """The form in which usernames are compared."""
    return tidy_name(typed).casefold()


def find_account(typed: str) -> Person | None:
    """The person with this username."""
    return db.session.scalar(select(Person).filter_by(username=username_of(typed)))


def hash_password(password: str, username: str) -> str:
    """The stored form of a new password."""
    password = unicodedata.normalize("NFKC", password)
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(
            N_("A password needs %(least)s to %(most)s characters."),
            least=MIN_PASSWORD_LENGTH,
            most=MAX_PASSWORD_LENGTH,
        )
    folded = password.casefold()
    if len(set(folded)) < 3 or folded in (username, "password") or folded in "01234567890":
        raise InputError(N_("That password is too easy to guess. Try a few unrelated words."))
    return _HASHING.submit(_HASHER.hash, password).result()


def password_matches(person: Person | None, password: str) -> bool:
    """Takes as long for an account that does not exist."""
    password = unicodedata.normalize("NFKC", password)
    if person is None or person.password_hash is None:
        _HASHING.submit(_HASHER.hash, password).result()
        return False
    try:
        return _HASHING.submit(_HASHER.verify, person.password_hash, password).result()
    except VerifyMismatchError:
        return False
