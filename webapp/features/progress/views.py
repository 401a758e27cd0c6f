"""The day's practice, the rounds that start from it, and the progress page."""

from datetime import timedelta

from flask import Blueprint, Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from webapp.accounts.identity import visitor
from webapp.accounts.tables import Person
from webapp.drills import review
from webapp.drills.sessions import open_session
from webapp.drills.set_progress import progress_in
from webapp.drills.sources import find_set, session_named
from webapp.drills.tables import ASSIGNMENT_PREFIX, SESSION_PREFIX, Attempt
from webapp.features.course.path import Path, path_of
from webapp.features.progress import accuracy, days, weak_spots
from webapp.mandarin.drill import DrillSet, Item
from webapp.mandarin.sets import builtin_sets
from webapp.mandarin.target import parse_target
from webapp.messages import N_, InputError
from webapp.storage.database import db

REVIEW = "review"
ATTEMPTS_ON_PAGE = 12
CONFUSIONS_SHOWN = 5
MISSED_SHOWN = 5
MISSED_AT_END = 30
MAX_PAGE = 10**6

blueprint = Blueprint("progress", __name__)


def init_app(app: Flask) -> None:
    """Add the pages."""
    app.register_blueprint(blueprint)


@blueprint.get("/today")
def today() -> str:
    """What to do with today's quarter of an hour."""
    person = visitor()
    daily, recent = days.by_day(person), accuracy.recent(person)
    heard = days.listening_by_day(person)
    practised = daily.keys() | heard.keys()
    missed = weak_spots.missed_words(recent)[:MISSED_SHOWN]
    path = path_of(person)
    return render_template(
        "progress/today.html",
        today=person.today(),
        daily=daily,
        heard=heard,
        practised=practised,
        week=[person.today() - back * days.DAY for back in range(6, -1, -1)],
        streak=days.streak(practised, person.today()),
        minutes=days.minutes_today(person),
        goal=days.GOAL_MIN,
        due=review.due_count(person),
        next_due=review.next_due(person),
        path=path,
        reviewed_today=_has_reviewed_today(person),
        missed=[parse_target(said.pinyin, hanzi=said.hanzi) for said in missed],
        has_weak_spots=weak_spots.exist(recent),
        onward=_onward(person, path),
    )


@blueprint.post("/review")
def start_review() -> ResponseReturnValue:
    """Practise the words that are due."""
    return _start(REVIEW, N_("Review"), review.due_items(visitor()))


@blueprint.post("/weak-spots")
def start_weak_spots() -> ResponseReturnValue:
    """Practise what has been going wrong."""
    return _start("weak-spots", N_("Weak spots"), weak_spots.drill(accuracy.recent(visitor())))


@blueprint.get("/done/<set_id>")
def set_done(set_id: str) -> str:
    """The end of a set or a round: how it went, and what to do next."""
    person, drill_set = visitor(), find_set(set_id)
    progress = progress_in(person, drill_set)
    drill_session, path = session_named(set_id), path_of(person)
    return render_template(
        "progress/done.html",
        set=drill_set,
        is_review=bool(drill_session and drill_session.kind == REVIEW),
        progress=progress,
        first_unsaid=next((at for at in range(progress.size) if at not in progress.ticks), None),
        missed={at: drill_set.items[at].target() for at in progress.missed[:MISSED_AT_END]},
        due=review.due_count(person),
        next_due=review.next_due(person),
        onward=_onward(person, path),
    )


@blueprint.get("/progress")
def page() -> str:
    """Tone pairs, confusions, the trend and the latest attempts."""
    person = visitor()
    daily, recent = days.by_day(person), accuracy.recent(person)
    heard = days.listening_by_day(person)
    practised = daily.keys() | heard.keys()
    trend, weekly = days.trend(daily)
    number = min(max(request.args.get("page", 1, type=int), 1), MAX_PAGE)
    attempts = db.session.scalars(
        select(Attempt)
        .where(Attempt.person_id == person.id, Attempt.counted | (Attempt.status != "scored"))
        .order_by(Attempt.created_at.desc())
        .offset((number - 1) * ATTEMPTS_ON_PAGE)
        .limit(ATTEMPTS_ON_PAGE + 1)
        .options(selectinload(Attempt.recording))
    ).all()
    return render_template(
        "progress/page.html",
        total=sum(share.total for share in daily.values()),
        answers=sum(share.total for share in heard.values()),
        days_practised=len(practised),
        streak=days.streak(practised, person.today()),
        recent_count=len(recent),
        tones=accuracy.by_tone(recent),
        pairs=accuracy.by_pair(recent),
        confusions=accuracy.confusions(recent)[:CONFUSIONS_SHOWN],
        has_weak_spots=weak_spots.exist(recent),
        listening=accuracy.listening(person),
        trend=trend,
        weekly=weekly,
        attempts=attempts[:ATTEMPTS_ON_PAGE],
        page=number,
        has_earlier=len(attempts) > ATTEMPTS_ON_PAGE,
        utc_offset=timedelta(minutes=person.utc_offset_min),
    )


def _start(kind: str, title: str, items: list[Item]) -> ResponseReturnValue:
    if not items:
        return redirect(url_for(".today"), 303)
    return redirect(url_for("practice.page", set=open_session(kind, title, items).set_id), 303)


def _has_reviewed_today(person: Person) -> bool:
    said = select(Attempt.id).filter_by(person_id=person.id, counted=True, day=person.today())
    in_review = said.join(Attempt.drill_session).filter_by(kind=REVIEW)
    return db.session.scalar(in_review.limit(1)) is not None


def _onward(person: Person, path: Path | None) -> tuple[DrillSet, int]:
    """Their place on their path, or else in the last set that they chose themselves.

    A built-in set that is done leads to the next.
    """
    if path and (current := path.current):
        return current, path.progress[current.id].place
    builtin = list(builtin_sets().values())
    last_id = db.session.scalar(
        select(Attempt.set_id)
        .where(Attempt.person_id == person.id, Attempt.counted)
        .where(
            ~Attempt.set_id.startswith(SESSION_PREFIX),
            ~Attempt.set_id.startswith(ASSIGNMENT_PREFIX),
        )
        .order_by(Attempt.created_at.desc())
        .limit(1)
    )
    try:
        drill_set = find_set(last_id or builtin[0].id)
    except InputError:  # The list has been deleted.
        drill_set = builtin[0]
    progress = progress_in(person, drill_set)
    if progress.done or not progress.size:
        ids = list(builtin_sets())
        drill_set = builtin[(ids.index(drill_set.id) + 1) % len(ids) if drill_set.id in ids else 0]
        progress = progress_in(person, drill_set)
    return drill_set, progress.place
