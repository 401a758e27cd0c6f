"""Who is visiting. The cookie holds a random token, and a `Device` row says whose it is.

A visitor has no rows until they first store something. Then they become a guest.
"""

import secrets
from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial, wraps
from typing import ParamSpec

from flask import Flask, Request, abort, g, redirect, request, session, url_for
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from itsdangerous import BadSignature
from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from webapp.accounts import allowance
from webapp.accounts.tables import Device, Person, Role, digest
from webapp.messages import N_, InputError
from webapp.server import sockets
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.transactions import after_commit, commit

COOKIE_LIFETIME = timedelta(days=400)  # The most that browsers allow.

SIGNED_OUT = N_("You have been signed out since this page was opened. Sign in again.")

P = ParamSpec("P")


class _Cookie(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """Whatever its age. Flask would drop a cookie signed before the clock stepped back."""
        signer = self.get_signing_serializer(app)
        try:
            cookie = request.cookies.get(self.get_cookie_name(app), "")
            return self.session_class(signer.loads(cookie)) if signer else None
        except BadSignature:
            return self.session_class()


def init_app(app: Flask) -> None:
    """Give each browser a token with its first page."""
    app.session_interface = _Cookie()
    app.config.update(
        SESSION_COOKIE_NAME="tonetrace",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFETIME,
        # Otherwise a slow response could put an old cookie back after signing in.
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.add_template_global(visitor)
    app.context_processor(_keep_cookie)
    app.before_request(lambda: require_account(request.headers.get("X-Account")))


def visitor() -> Person:
    """The person using this browser: a blank, unsaved guest if they have stored nothing yet."""
    if "visitor" not in g:
        device = db.session.get(Device, _token_digest()) if "token" in session else None
        blank = Person(id="", role="guest", name="", utc_offset_min=0)
        g.visitor = device.person if device else blank
    person: Person = g.visitor
    return person


def stored_visitor() -> Person:
    """The visitor, with a row for other rows to belong to.

    Call it once for each thing stored, since it counts them, and first, since it may commit.
    """
    if not visitor().id:
        allowance.count_guest()
        db.session.add(Device(token_digest=_token_digest(), person=Person(role="guest")))
        try:
            commit()  # At once, so that no lock is held while their first attempt is scored.
        except IntegrityError:  # Another tab got here first, so use its guest.
            db.session.rollback()
        del g.visitor
    allowance.count_save(visitor().id)
    return visitor()


def socket_holder() -> sockets.Holder:
    """Sockets are counted by person, or else by browser, or else by address."""
    token = session.get("token", "")
    return sockets.Holder(visitor().id or token or str(request.remote_addr), digest(token))


def require_account(shown: object) -> None:
    """A page that was opened in an account must not go on as a guest, or as the next person."""
    if shown and shown != visitor().id:
        raise InputError(SIGNED_OUT)


def sign_in(person: Person, *, remember: bool) -> None:
    """Act for this person from now on, under a new token."""
    sign_out()
    db.session.add(Device(token_digest=_token_digest(), person=person))
    db.session.flush()
    session.permanent = remember
    g.visitor = person


def sign_out() -> None:
    """Make this browser a stranger."""
    revoke([_token_digest()])
    session.clear()
    g.pop("visitor", None)


def sign_out_everywhere(person: Person) -> None:
    """Sign every one of their devices out."""
    revoke(devices_of(person))


def devices_of(person: Person) -> Collection[str]:
    """Their devices' token digests."""
    return set(db.session.scalars(select(Device.token_digest).filter_by(person_id=person.id)))


def revoke(token_digests: Collection[str]) -> None:
    """Sign these devices out and hang up their sockets."""
    db.session.execute(delete(Device).where(Device.token_digest.in_(token_digests)))
    hang_up(token_digests)


def hang_up(token_digests: Collection[str]) -> None:
    """Close these devices' sockets, on every server, once the change is committed."""
    after_commit(partial(sockets.hang_up, list(token_digests)))


def role_required(
    *roles: Role,
) -> Callable[[Callable[P, ResponseReturnValue]], Callable[P, ResponseReturnValue]]:
    """Open a view to these roles alone. A guest is asked to sign in."""

    def guard(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
        @wraps(view)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
            if visitor().role in roles:
                return view(*args, **kwargs)
            is_page = request.method == "GET" and not request.path.startswith("/api/")
            if not (visitor().is_guest and is_page):
                abort(403)
            return redirect(url_for("accounts.sign_in", next=request.path))

        return guarded

    return guard


def _token_digest() -> str:
    if "token" not in session:
        session.permanent = True
        session["token"] = secrets.token_urlsafe()
    return digest(session["token"])


def _keep_cookie() -> dict[str, object]:
    """A socket cannot set a cookie, so pages do. They renew it once a month."""
    _token_digest()
    if session.get("month") != (month := f"{now():%Y-%m}"):
        session["month"] = month
    return {}
