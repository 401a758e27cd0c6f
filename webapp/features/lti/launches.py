"""A launch's three steps, each of which can be taken once: begin, receive the message, use it.

A browser must show both the cookie that it got at the first step and the ticket that it got at the
second. So nobody can finish a launch that another browser began, or be led into another's account.
"""

import logging
import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import delete, select, update

from webapp.accounts.tables import digest
from webapp.features.lti.message import Message, read_message
from webapp.features.lti.tables import Launch, Platform
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db

LIFETIME = timedelta(minutes=5)
PICKING_LIFETIME = timedelta(hours=2)  # Time to find a lesson and mend its rows.

log = logging.getLogger(__name__)


class RefusedError(InputError):
    """The launch is forged, replayed or expired. Which of them is for the log alone."""

    def __init__(self) -> None:
        super().__init__(
            N_("This did not come from your course, or it has expired. Reload the course’s page.")
        )


class Begun(NamedTuple):
    """The browser goes to `url`, with a cookie of this name that holds `secret`."""

    url: str
    cookie: str
    secret: str


def begin(platform: Platform, launch_url: str) -> Begun:
    """Answer the platform's first request, which anyone could have made."""
    from webapp.features.lti import protocol

    memory: dict[str, Any] = {}
    try:
        url, state = protocol.begin(platform, launch_url, memory)
    except protocol.BAD_MESSAGE as error:
        raise RefusedError from error
    secret = secrets.token_urlsafe()
    launch = Launch(
        state_digest=digest(state),
        platform=platform,
        browser_digest=digest(secret),
        memory=memory,
        expires_at=now() + LIFETIME,
    )
    db.session.add(launch)
    sweep()
    return Begun(url, cookie_name(launch), secret)


def receive(state: str) -> tuple[Launch, str]:
    """Check the signed message in the current request, and give its launch a ticket."""
    from webapp.features.lti import protocol

    launch = _current(state_digest=digest(state), ticket_digest=None)
    try:
        message = read_message(protocol.verify(launch.platform, launch.memory))
    except InputError:
        raise
    except protocol.BAD_MESSAGE as error:
        log.warning("A launch from %s was refused: %.200r", launch.platform.name, error)
        raise RefusedError from error
    ticket = secrets.token_urlsafe()
    unused = update(Launch).filter_by(state_digest=launch.state_digest, ticket_digest=None)
    received = unused.values(
        ticket_digest=digest(ticket),
        message=message._asdict(),
        expires_at=now() + (PICKING_LIFETIME if message.picking else LIFETIME),
    )
    if not db.session.scalar(received.returning(Launch.state_digest)):
        raise RefusedError
    return launch, ticket


def with_ticket(ticket: str) -> Launch:
    """A launch whose message has come."""
    return _current(ticket_digest=digest(ticket))


def message_of(launch: Launch) -> Message:
    """What the platform said."""
    return Message(**launch.message or {})


def cookie_name(launch: Launch) -> str:
    """Each has its own, so that two tabs can launch together."""
    return f"launch-{launch.state_digest[:12]}"


def spend(launch: Launch) -> None:
    """Use it up."""
    spent = delete(Launch).filter_by(state_digest=launch.state_digest)
    if not db.session.scalar(spent.returning(Launch.state_digest)):
        raise RefusedError


def sweep() -> None:
    """Delete those that were never finished."""
    db.session.execute(delete(Launch).where(Launch.expires_at < now()))


def _current(**columns: str | None) -> Launch:
    found = select(Launch).filter_by(**columns).where(Launch.expires_at > now())
    launch = db.session.scalar(found.join(Platform).where(Platform.active))
    if not launch:
        raise RefusedError
    return launch
