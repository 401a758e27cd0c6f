"""Judging by ear. Each clinician sees no answer until they choose to, and cannot judge after."""

import re

from sqlalchemy import ColumnElement, select

from webapp.accounts.identity import visitor
from webapp.features.clinic.access import log
from webapp.features.clinic.tables import Child, Rating, Visit, VisitToken
from webapp.messages import N_, InputError
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.transactions import lock


def is_shown(token: VisitToken) -> bool:
    """Whether the visitor may see its target, the machine's answer and their colleagues'."""
    rating = token.rating_by(visitor().id)
    return bool(rating and rating.revealed)


def own_judgement(token: VisitToken) -> str:
    """What the visitor heard in it, or nothing."""
    rating = token.rating_by(visitor().id)
    return rating.heard if rating else ""


def is_withheld(token: VisitToken) -> bool:
    """Whether it has an answer that is kept from the visitor."""
    return token.has_answer and not is_shown(token)


def is_waiting(token: VisitToken) -> bool:
    """Whether the visitor has yet to judge it, and still can."""
    return is_withheld(token) and not own_judgement(token)


def in_blind_order(visit: Visit) -> list[VisitToken]:
    """Its tokens: those shown as they were said, then the hidden ones by id, which is random."""
    hidden = sorted((t for t in visit.tokens if not is_shown(t)), key=lambda token: token.id)
    return [*filter(is_shown, visit.tokens), *hidden]


def last_judged(visit: Visit) -> VisitToken | None:
    """The visitor's latest judgement that can still be undone."""
    open_ = [token for token in visit.tokens if own_judgement(token) and not is_shown(token)]
    return max(open_, key=lambda token: _own_rating(token).rated_at, default=None)


def judge(token: VisitToken, heard: str, *, blind: bool = True) -> None:
    """Keep what the visitor heard, in place of any earlier judgement of theirs."""
    if not re.fullmatch("[0-5]+", heard) or len(heard) != len(token.tones):
        raise InputError(N_("Choose what you heard in each syllable."))
    rating = _open_rating(token)
    rating.heard, rating.blind, rating.rated_at = heard, rating.blind and blind, now()


def undo(token: VisitToken) -> None:
    """Take the visitor's judgement back."""
    _open_rating(token).heard = ""


def reveal(visit: Visit, token: VisitToken | None = None) -> None:
    """Show the visitor the answers, of one token or of all. Their colleagues stay blind."""
    lock(visit.child)
    tokens = [token] if token else visit.tokens
    if any(map(is_waiting, tokens)):
        log(visit.child_id, "reveal", N_("One token") if token else N_("One visit"))
    for each in tokens:
        _own_rating(each).revealed = True


def void(token: VisitToken) -> None:
    """It now holds other speech, so all may judge it afresh. Some know its target by now."""
    lock(token.visit.child)
    for rating in token.ratings:
        rating.heard, rating.blind = "", rating.blind and not rating.revealed
        rating.revealed = False


def note_targets_known(child: Child, *which: ColumnElement[bool]) -> None:
    """Call when the visitor learns the targets of a child's tokens: all, or `which` of them.

    Whatever they hear in these from now on is not blind. A blind judgement that they have already
    made stays blind by becoming final, as when they ask for its answer.
    """
    lock(child)
    known = (Rating.rater_id == visitor().id) & (Rating.revealed | ~Rating.blind)
    tokens = select(VisitToken).join(Visit).where(Visit.child_id == child.id, *which)
    for token in db.session.scalars(tokens.where(~VisitToken.ratings.any(known))).all():
        rating = _own_rating(token)
        if rating.heard:
            rating.revealed = True
        else:
            rating.blind = False


def _open_rating(token: VisitToken) -> Rating:
    lock(token.visit.child)
    if is_shown(token):
        raise InputError(N_("You have seen the answer, so it is too late to judge this token."))
    return _own_rating(token)


def _own_rating(token: VisitToken) -> Rating:
    rating = token.rating_by(visitor().id)
    if not rating:
        rater = {"rater_id": visitor().id, "rater_name": visitor().name}
        rating = Rating(**rater, heard="", blind=True, revealed=False)
        token.ratings.append(rating)
    return rating
