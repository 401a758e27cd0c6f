"""One-time links. They are handed over by any means, so no e-mail server is needed."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select

from webapp.accounts.tables import Link, Person, Role, digest
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.transactions import commit

INVITATION_LIFETIME = timedelta(days=7)
RESET_LIFETIME = timedelta(days=2)

SPENT = N_("This link has been used, replaced or has expired. Ask for a new one.")


def setup_path() -> str | None:
    """While there is no administrator, a link that makes one. It replaces any earlier one.

    It is for a command, so it commits.
    """
    if db.session.scalar(select(Person.id).filter_by(role="admin").limit(1)):
        return None
    db.session.execute(delete(Link).filter_by(purpose="setup"))
    path = _issue(Link(purpose="setup", role="admin"), INVITATION_LIFETIME)
    commit()
    return path


def invitation_path(role: Role, note: str) -> str:
    """A link that makes an account with this role."""
    return _issue(Link(purpose="invitation", role=role, note=note), INVITATION_LIFETIME)


def reset_path(person: Person) -> str:
    """`issue_reset` for a command, which commits."""
    path = issue_reset(person)
    commit()
    return path


def issue_reset(person: Person) -> str:
    """A link that lets this person choose a new password. It replaces any earlier one."""
    db.session.execute(delete(Link).filter_by(person_id=person.id))
    return _issue(Link(purpose="reset", person=person), RESET_LIFETIME)


def find_link(token: str) -> Link:
    """The link with this token. Looking does not spend it, since chat apps open links unasked."""
    valid = select(Link).where(Link.token_digest == digest(token), Link.expires_at > now())
    if link := db.session.scalar(valid):
        return link
    raise InputError(SPENT)


def spend(link: Link) -> None:
    """Use the link up, in the caller's transaction. Of two at once, one fails."""
    if not db.session.scalar(delete(Link).filter_by(id=link.id).returning(Link.id)):
        raise InputError(SPENT)


def _issue(link: Link, lifetime: timedelta) -> str:
    token = secrets.token_urlsafe(24)
    link.token_digest, link.expires_at = digest(token), now() + lifetime
    db.session.execute(delete(Link).where(Link.expires_at <= now()))
    db.session.add(link)
    db.session.flush()
    return f"link/{token}"
