"""A teacher picks a set or pastes a lesson, inside the course's page (deep linking).

The launch's ticket stands in for the cookie and the CSRF token, and is sent as that token is.
"""

from typing import Any

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import select

from webapp.accounts.credentials import MAX_NAME_LENGTH
from webapp.accounts.tables import Person
from webapp.drills.sources import GONE, OWN_GROUP, ListItems, shown_title
from webapp.drills.tables import WordList
from webapp.drills.word_import import read_words
from webapp.features.classroom.assignments import MAX_WORDS, create_assignment
from webapp.features.lists import adding, editing, import_views
from webapp.features.lti import courses, launches
from webapp.features.lti.addresses import origin
from webapp.features.lti.forms import PickForm
from webapp.features.lti.tables import Launch
from webapp.features.lti.views.framing import framed
from webapp.mandarin.drill import DrillSet
from webapp.mandarin.sets import builtin_groups, builtin_sets
from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.web.language import explain
from webapp.web.security import from_other_sites, large_form

blueprint = framed("lti_picking")
importing = Blueprint("lti_importing", __name__, url_prefix="/api/lti/import")


def page(launch: Launch, ticket: str, form: PickForm | None = None) -> str:
    """The form, with the course's own lists and the library."""
    course = courses.known_course(launch.platform, launches.message_of(launch))
    own = list(_own_sets(course.teacher).values()) if course else []
    return render_template(
        "lti/pick.html",
        form=form or PickForm(),
        ticket=ticket,
        groups={OWN_GROUP: own, **builtin_groups()},
        shown_title=shown_title,
        max_words=MAX_WORDS,
    )


@blueprint.post("/lti/pick")
@from_other_sites
@large_form
def pick() -> ResponseReturnValue:
    """Make the assignment, and hand it to the course."""
    from webapp.features.lti import protocol

    ticket, form = request.form.get("ticket", ""), PickForm()
    launch = _picking(ticket)
    platform, message = launch.platform, launches.message_of(launch)

    def act() -> str:
        return_url = str((message.picking or {}).get("deep_link_return_url"))
        origin(return_url)
        launches.spend(launch)
        course, classroom = courses.open_course(platform, message)
        drill_set = _chosen(course.teacher, form)
        assignment = create_assignment(
            classroom,
            form.title.data.strip() or shown_title(drill_set),
            form.part_of(drill_set) if form.set.data else drill_set.items[:],  # Pasted: all.
            tries=form.test_tries,
            rule=form.rule.data or None,
            points=form.points.data or 0,
        )
        answer = protocol.picked(
            platform, message, assignment, url_for("lti.launch", _external=True)
        )
        return render_template("lti/picked.html", return_url=return_url, answer=answer)

    return form.respond(act, lambda: page(_picking(ticket), ticket, form))


@importing.post("/<any(text, words):kind>")
@from_other_sites
@large_form
def preview(kind: str) -> dict[str, Any]:
    """What the import box asks."""
    try:
        _picking(request.headers.get("X-CSRF-Token", ""))
    except launches.RefusedError:
        abort(400)
    return import_views.text() if kind == "text" else import_views.words()


def _picking(ticket: str) -> Launch:
    launch = launches.with_ticket(ticket)
    if not launches.message_of(launch).picking:
        raise launches.RefusedError
    return launch


def _own_sets(teacher: Person) -> dict[str, DrillSet]:
    own = select(WordList).filter_by(person_id=teacher.id, frozen=False).where(WordList.words.any())
    lists = db.session.scalars(own.order_by(WordList.created_at.desc()))
    return {w.set_id: DrillSet(w.set_id, w.title, OWN_GROUP, ListItems(w.id)) for w in lists}


def _chosen(teacher: Person, form: PickForm) -> DrillSet:
    """A pasted lesson also becomes one of the course's lists."""
    set_id = form.set.data
    if not set_id:
        reading = read_words(form.words.data, form.columns.data.split())
        for line, _typed, error in reading.problems:
            why = explain(error)
            raise InputError(N_("Mend or delete row %(line)s: %(why)s"), line=line, why=why)
        if not reading.found:
            raise InputError(N_("Paste a lesson, or choose a set."))
        titles = [
            form.title.data.strip(),
            *(row.text for row in reading.headings),
            gettext("Lesson"),
        ]
        word_list = editing.new_list(teacher, next(filter(None, titles))[:MAX_NAME_LENGTH])
        adding.save(word_list, form.words.data, reading, "")
        set_id = word_list.set_id
    if found := builtin_sets().get(set_id) or _own_sets(teacher).get(set_id):
        return found
    raise InputError(GONE)
