"""Loading a child's record for the visitor, and logging it. What is not theirs is not found."""

from datetime import timedelta

from sqlalchemy import Select, select

from webapp.accounts.identity import role_required, visitor
from webapp.accounts.tables import RECORD_KEEPING_ROLES
from webapp.features.clinic.tables import Access, Action, Child, ChildClinician, Visit, VisitToken
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.transactions import commit, lock

# Requests this close together make one line, but each of `ALWAYS_LOGGED` has its own.
SAME_LINE_WITHIN = timedelta(minutes=10)
ALWAYS_LOGGED: tuple[Action, ...] = ("consent", "reveal", "export", "share", "delete")

NO_CONSENT = N_("Nothing can be recorded without a guardian’s consent. Enter it in the record.")

clinicians_only = role_required(*RECORD_KEEPING_ROLES)


def own_children() -> Select[Child]:
    """The children whose records list the visitor. An administrator has no others."""
    return select(Child).where(Child.id.in_(_own_ids()))


def own_child(child_id: str, action: Action = "view", detail: str = "") -> Child:
    """One of the visitor's children, or a 404. Logs the action and commits, so call it first."""
    child = db.one_or_abort(own_children().filter_by(id=child_id))
    log_access(child.id, action, detail)
    return child


def own_visit(visit_id: str, action: Action = "view", detail: str = "") -> Visit:
    """Like `own_child`, for a visit."""
    visit = db.one_or_abort(_own_visits().filter_by(id=visit_id))
    log_access(visit.child_id, action, detail)
    return visit


def own_token(token_id: str, action: Action = "review") -> VisitToken:
    """Like `own_child`, for a token."""
    named = select(VisitToken).filter_by(id=token_id).join(Visit)
    token = db.one_or_abort(named.where(Visit.child_id.in_(_own_ids())))
    log_access(token.visit.child_id, action)
    return token


def log_access(child_id: str, action: Action, detail: str = "") -> None:
    """Log and commit at once: the visitor has seen the record, even if what follows is refused."""
    log(child_id, action, detail)
    commit()


def log(child_id: str, action: Action, detail: str = "") -> None:
    """Note what the visitor did with a record, in the transaction that does it.

    `detail` is an `N_` sentence or a colleague's name. It outlives the record.
    """
    line = {"child_id": child_id, "actor_id": visitor().id, "action": action, "detail": detail}
    recent = select(Access.id).filter_by(**line).where(Access.at > now() - SAME_LINE_WITHIN)
    if action in ALWAYS_LOGGED or not db.session.scalar(recent.limit(1)):
        db.session.add(Access(**line, actor_name=visitor().name))


def require_consent(child: Child) -> None:
    """Call before anything of the child's voice is taken or stored."""
    if not child.consent_on:
        raise InputError(NO_CONSENT)


def hold_consent(child: Child) -> None:
    """Check the consent as it stands now, and keep a withdrawal waiting until the commit."""
    lock(child)
    require_consent(child)


def _own_visits() -> Select[Visit]:
    return select(Visit).where(Visit.child_id.in_(_own_ids()))


def _own_ids() -> Select[str]:
    clinician_id = visitor().id if visitor().may_keep_records else ""
    return select(ChildClinician.child_id).filter_by(clinician_id=clinician_id)
