"""The pages of a person's own lists."""

import math
from collections.abc import Sequence

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    flash,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import func, select

from webapp.accounts.credentials import MAX_NAME_LENGTH
from webapp.accounts.identity import stored_visitor
from webapp.drills.sources import find_set, own_lists, shown_title
from webapp.drills.tables import ListWord, WordList
from webapp.drills.word_import import MAX_MEANING_LENGTH, WordEntry, read_words
from webapp.features.lists import editing, import_views, media, media_views
from webapp.features.lists.flags import flags
from webapp.features.lists.forms import WORDS_ON_PAGE, EditorForm, ListForm
from webapp.mandarin.drill import DrillSet
from webapp.mandarin.sets import builtin_groups, builtin_sets
from webapp.mandarin.target import parse_target
from webapp.messages import N_, InputError
from webapp.storage.database import db
from webapp.tabular.rows import Problem, Reading
from webapp.tabular.sheets import Sheet
from webapp.web.downloads import download
from webapp.web.language import explain
from webapp.web.security import large_form

PROBLEMS_SHOWN = 10
HEADINGS_SHOWN = 100  # Characters: the message travels in the cookie.
ONWARD = {"practise": "practice.page", "assign": "assignments.give"}

blueprint = Blueprint("lists", __name__)
blueprint.context_processor(
    lambda: {
        "max_meaning_length": MAX_MEANING_LENGTH,
        "library": builtin_groups(),
    }
)


def init_app(app: Flask) -> None:
    """Add the pages, and the routes for importing words and for a word's media."""
    for each in (blueprint, media_views.blueprint, import_views.blueprint):
        app.register_blueprint(each)


@blueprint.route("/lists", methods=["GET", "POST"])
@large_form
def index() -> ResponseReturnValue:
    """The visitor's lists, and a form for a new one."""
    form = ListForm()

    def show() -> str:
        size = select(func.count()).where(ListWord.list_id == WordList.id).scalar_subquery()
        own = own_lists().add_columns(size).order_by(WordList.created_at.desc())
        return render_template("lists/index.html", lists=db.session.execute(own).all(), form=form)

    def act() -> ResponseReturnValue:
        reading = read_words(form.words.data)
        word_list = editing.new_list(stored_visitor(), form.title.data)
        return _save(word_list, reading, form.then.data)

    return form.respond(act, show)


@blueprint.route("/lists/<list_id>", methods=["GET", "POST"])
@large_form
def edit(list_id: str) -> ResponseReturnValue:
    """Rename a list, change, move or remove a page of its words, and add more."""
    word_list = _own(list_id)
    form = EditorForm(word_list)

    def act() -> ResponseReturnValue:
        reading = read_words(form.words.data)
        word_list.title = form.title.data
        _change_words(word_list, form)
        return _save(word_list, reading, form.then.data)

    return form.respond(act, lambda: _editor(word_list, form))


@blueprint.post("/lists/copy")
def copy() -> ResponseReturnValue:
    """Make a list from a built-in set or from another list, with its recordings and pictures."""
    source = _copyable(request.form["set"])
    suffix = gettext("(copy)")
    title = f"{shown_title(source)[: MAX_NAME_LENGTH - len(suffix) - 1]} {suffix}"
    word_list = editing.new_list(stored_visitor(), title)
    editing.add_words(word_list, source.items[:])
    return _save(word_list, Reading())


@blueprint.get("/api/library/<set_id>")
def library_text(set_id: str) -> dict[str, str]:
    """A built-in set as lines for the box, where the unwanted ones can be deleted."""
    drill_set = builtin_sets().get(set_id) or abort(404)
    lines = (f"{item.hanzi}\t{parse_target(item.pinyin).marked}" for item in drill_set.items)
    return {"text": "\n".join(lines), "title": shown_title(drill_set)}


@blueprint.get("/lists/<list_id>/export.<any(xlsx, csv):kind>")
def export(list_id: str, kind: str) -> Response:
    """The list as a spreadsheet that imports as the same list."""
    word_list = _own(list_id)
    rows = (
        (w.hanzi, parse_target(w.pinyin).marked, w.meaning, gettext("yes") if w.exact else "")
        for w in word_list.words
    )
    headings = [gettext("Characters"), gettext("Pinyin"), gettext("Meaning"), gettext("Exact")]
    columns = list(zip(headings, (14, 20, 40, 8), strict=True))
    return download(word_list.title, kind, [Sheet(gettext("Words"), columns, rows)])


@blueprint.post("/lists/<list_id>/delete")
def delete(list_id: str) -> ResponseReturnValue:
    """Delete a list. Attempts on its words stay, and so do assignments made from it."""
    editing.discard(_own(list_id))
    flash(gettext("The list is deleted."))
    return redirect(url_for(".index"), 303)


def _own(list_id: str) -> WordList:
    return db.one_or_abort(own_lists().filter_by(id=list_id))


def _copyable(set_id: str) -> DrillSet:
    """Not an assignment: its recordings and pictures stay its teacher's."""
    if not (set_id in builtin_sets() or set_id.startswith("four-tones-")):
        set_id = _own(set_id.removeprefix("list-")).set_id
    return find_set(set_id)


def _change_words(word_list: WordList, form: EditorForm) -> None:
    typed, places = request.form, {}
    for word in form.shown(word_list):
        if word.id in form.remove.data:
            db.session.delete(word)
            continue
        pinyin, meaning = typed[f"pinyin-{word.id}"], typed[f"meaning-{word.id}"]
        try:
            editing.change_word(word, pinyin, meaning, exact=word.id in form.exact.data)
        except InputError as error:
            name = word.hanzi or word.pinyin
            raise InputError(N_("%(word)s: %(why)s"), word=name, why=explain(error)) from error
        number = typed.get(f"number-{word.id}", type=int)
        if number is not None and number != typed.get(f"was-{word.id}", type=int):
            places[word.id] = number - 1
    media.collect(word_list.person_id)
    if places:
        editing.move_words(word_list, places)


def _save(word_list: WordList, reading: Reading[WordEntry], then: str = "") -> ResponseReturnValue:
    """Add the words. Those that could not be read stay in the box, to be mended."""
    added = editing.add_words(word_list, [entry for _, entry in reading.found])
    problems = reading.problems
    onward = ONWARD.get(then)
    if onward and not problems and word_list.words:
        return redirect(url_for(onward, set=word_list.set_id), 303)
    flash(_summary(added, reading))
    if problems:
        form = EditorForm(word_list)
        form.words.data = "\n".join(problem.text for problem in problems)
        return _editor(word_list, form, problems)
    return redirect(url_for(".edit", list_id=word_list.id, page=request.args.get("page")), 303)


def _summary(added: int, reading: Reading[WordEntry]) -> str:
    parts = [gettext("Saved. Words added: %(count)s.", count=added) if added else gettext("Saved.")]
    if repeats := len(reading.found) - added:
        parts.append(gettext("Repeats left out: %(count)s.", count=repeats))
    if headings := " / ".join(" ".join(row.filled) for row in reading.headings):
        parts.append(gettext("Heading, left out: %(text)s", text=headings[:HEADINGS_SHOWN]))
    return " ".join(parts)


def _editor(word_list: WordList, form: EditorForm, problems: Sequence[Problem] = ()) -> str:
    in_list = select(ListWord).filter_by(list_id=word_list.id)
    size = db.session.execute(in_list.with_only_columns(func.count())).scalar_one()
    pages = max(math.ceil(size / WORDS_ON_PAGE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    first = (page - 1) * WORDS_ON_PAGE
    words = db.session.scalars(
        in_list.order_by(ListWord.position).offset(first).limit(WORDS_ON_PAGE)
    ).all()
    form.word.data = [word.id for word in words]
    return render_template(
        "lists/edit.html",
        list=word_list,
        size=size,
        first=first,
        words=[(word, flags(word.hanzi, word.pinyin, exact=word.exact)) for word in words],
        page=page,
        pages=pages,
        form=form,
        # After a refusal the form shows what was typed; after saving, what is stored.
        typed=request.form if form.error else {},
        problem_count=len(problems),
        problems=[(p, explain(p.error)) for p in problems[:PROBLEMS_SHOWN]],
    )
