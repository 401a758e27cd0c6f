"""Adding and removing platforms, and the key with which the site signs what it sends them."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from webapp.accounts import ownership
from webapp.accounts.tables import digest
from webapp.features.lti.tables import Platform
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.storage.tables import Deletion, SiteValue

LINK_LIFETIME = timedelta(days=7)  # The link may have to wait for someone in another office.
KEY_BITS = 2048
PRIVATE_KEY, PUBLIC_KEY = "lti_private_key", "lti_public_key"


def add(addresses: str) -> tuple[Platform, str]:
    """A platform that is not connected yet, and the token with which it may connect itself."""
    from pylti1p3.dynamic_registration import generate_key_pair

    if not signing_keys():
        private, public = generate_key_pair(KEY_BITS)
        db.session.add(SiteValue(name=PRIVATE_KEY, value=private))
        db.session.add(SiteValue(name=PUBLIC_KEY, value=public))
    token = secrets.token_urlsafe()
    platform = Platform(addresses=addresses, token_digest=digest(token))
    db.session.add(platform)
    db.session.flush()
    return platform, token


def signing_keys() -> dict[str, str]:
    """The site's two keys in PEM, by name. It has none until a platform is added."""
    stored = select(SiteValue.name, SiteValue.value)
    found = db.session.execute(stored.where(SiteValue.name.in_([PRIVATE_KEY, PUBLIC_KEY])))
    return dict(found.all())


def invited(token: str) -> Platform:
    """The platform whose registration link has this token."""
    named = select(Platform).filter_by(token_digest=digest(token), active=True)
    if platform := db.session.scalar(named.where(Platform.created_at > now() - LINK_LIFETIME)):
        return platform
    raise InputError(N_("This link has been used, or is too old. Make a new one in Tonetrace."))


def connect(platform: Platform, issuer: str, client_id: str) -> None:
    """Take launches that this issuer signs for this client."""
    platform.issuer, platform.client_id, platform.token_digest = issuer, client_id, None
    try:
        db.session.flush()
    except IntegrityError as error:
        raise InputError(N_("That client id is already registered for this issuer.")) from error


def find(issuer: str, client_id: str | None) -> Platform:
    """The platform that a launch says that it is from. It need not name its client."""
    named = select(Platform).filter_by(issuer=issuer, active=True)
    found = db.session.scalars(named.filter_by(client_id=client_id) if client_id else named).all()
    if len(found) != 1:
        raise InputError(
            N_("This course’s site is not connected to Tonetrace. Ask your administrator.")
        )
    return found[0]


def remove(platform: Platform) -> None:
    """Its courses' accounts and classes go too, since nobody could open them again."""
    for course in platform.courses:
        ownership.erase(course.teacher)
    db.session.add(Deletion.of(platform))
    db.session.execute(delete(Platform).filter_by(id=platform.id))
