"""The link that opens one child's games at home, with no account."""

import hmac
from base64 import urlsafe_b64encode

from flask import current_app, url_for
from sqlalchemy import select

from webapp.accounts.tables import digest
from webapp.features.clinic.access import hold_consent, log
from webapp.features.clinic.records import consent_withdrawn
from webapp.features.clinic.tables import Child
from webapp.features.games.tables import HomeLink
from webapp.messages import N_
from webapp.storage.base import new_id
from webapp.storage.database import db
from webapp.storage.tables import Deletion

TOKEN_BYTES = 24


def home_link(child: Child) -> HomeLink | None:
    """The child's link, if they have one."""
    return db.session.scalar(select(HomeLink).filter_by(child_id=child.id))


def home_path(link: HomeLink) -> str | None:
    """The link's path, for showing it again. None if its token did not come from the site's key."""
    token = _token(link.id)
    return url_for("games.home", token=token) if digest(token) == link.token_digest else None


def issue(child: Child) -> str:
    """The token of a new link, which replaces any earlier one."""
    hold_consent(child)
    _end(child)
    link_id = new_id()
    db.session.add(HomeLink(id=link_id, child_id=child.id, token_digest=digest(_token(link_id))))
    db.session.flush()
    return _token(link_id)


@consent_withdrawn.connect
def withdraw(child: Child) -> None:
    """End the link for good: neither new consent nor a restored backup brings it back."""
    if _end(child):
        log(child.id, "share", N_("Withdrew the home link"))


def _end(child: Child) -> bool:
    if link := home_link(child):
        db.session.add(Deletion.of(link))
        db.session.delete(link)
        db.session.flush()
    return link is not None


def _token(link_id: str) -> str:
    """Derived from the site's key, so that every sheet for the family has the same link."""
    key = str(current_app.secret_key).encode()
    signed = hmac.digest(key, f"home link {link_id}".encode(), "sha256")
    return urlsafe_b64encode(signed[:TOKEN_BYTES]).decode()
