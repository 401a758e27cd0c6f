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
from webapp.drills.word_import import MAX_MEANING_LENGTH, WordEntry
from webapp.features.dialogues.views import practice_url
from webapp.features.lists import adding, editing, import_views, media, media_views
from webapp.features.lists.flags import flags
from webapp.features.lists.forms import WORDS_ON_PAGE, CopyForm, EditorForm, ListForm
from webapp.mandarin.drill import DrillSet, Item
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
        is_dialogue = WordList.words.any(ListWord.speaker != "")
        own = own_lists().add_columns(size, is_dialogue).order_by(WordList.created_at.desc())
        return render_template("lists/index.html", lists=db.session.execute(own).all(), form=form)

    def act() -> ResponseReturnValue:
        return _save(editing.new_list(stored_visitor(), form.title.data), form)

    return form.respond(act, show)


@blueprint.route("/lists/<list_id>", methods=["GET", "POST"])
@large_form
def edit(list_id: str) -> ResponseReturnValue:
    """Rename a list, change, move or remove a page of its words, and add more."""
    word_list = _own(list_id)
    form = EditorForm(word_list)

    def act() -> ResponseReturnValue:
        word_list.title = form.title.data
        _change_words(word_list, form)
        return _save(word_list, form)

    return form.respond(act, lambda: _editor(word_list, form))


@blueprint.post("/lists/copy")
def copy() -> ResponseReturnValue:
    """Make a list from a built-in set or from another list, with its recordings and pictures."""
    source = _copyable(CopyForm().read().set.data)
    suffix = gettext("(copy)")
    title = f"{shown_title(source)[: MAX_NAME_LENGTH - len(suffix) - 1]} {suffix}"
    word_list = editing.new_list(stored_visitor(), title)
    editing.add_words(word_list, source.items[:])
    flash(gettext("Saved."))
    return redirect(url_for(".edit", list_id=word_list.id), 303)


@blueprint.get("/api/library/<set_id>")
def library_text(set_id: str) -> dict[str, str]:
    """A built-in set as lines for the box, where the unwanted ones can be deleted."""
    drill_set = builtin_sets().get(set_id) or abort(404)
    lines = map(_line, drill_set.items)
    return {"text": "\n".join(lines), "title": shown_title(drill_set)}


@blueprint.get("/lists/<list_id>/export.<any(xlsx, csv):kind>")
def export(list_id: str, kind: str) -> Response:
    """The list as a spreadsheet that imports as the same list."""
    word_list = _own(list_id)
    yes = gettext("yes")
    rows = [
        (w.hanzi, parse_target(w.pinyin).marked, w.meaning, yes if w.exact else "", w.speaker)
        for w in word_list.words
    ]
    headings = [gettext("Characters"), gettext("Pinyin"), gettext("Meaning"), gettext("Exact")]
    columns = list(zip(headings, (14, 20, 40, 8), strict=True))
    if any(word.speaker for word in word_list.words):
        columns.append((gettext("Speaker"), 10))
    sheet = Sheet(gettext("Words"), columns, (row[: len(columns)] for row in rows))
    return download(word_list.title, kind, [sheet])


@blueprint.post("/lists/<list_id>/delete")
def delete(list_id: str) -> ResponseReturnValue:
    """Delete a list. Attempts on its words stay, and so do assignments made from it."""
    editing.discard(_own(list_id))
    flash(gettext("The list is deleted."))
    return redirect(url_for(".index"), 303)


def _own(list_id: str) -> WordList:
    return db.one_or_abort(own_lists().filter_by(id=list_id))


def _line(item: Item) -> str:
    line = f"{item.hanzi}\t{parse_target(item.pinyin).marked}"
    return f"{item.speaker}: {line}\t{item.meaning}" if item.speaker else line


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


def _save(word_list: WordList, sent: ListForm) -> ResponseReturnValue:
    """Add the words. Those that could not be read stay in the box, to be mended."""
    reading = sent.reading()
    saved = adding.save(word_list, sent.words.data, reading, sent.places.data)
    problems = reading.problems
    is_ready = bool(sent.then.data and not problems and word_list.words)
    if is_ready and sent.then.data == "assign":
        return redirect(url_for("assignments.give", set=word_list.set_id), 303)
    if is_ready:
        return redirect(practice_url(find_set(word_list.set_id)), 303)
    flash(_summary(saved.added, reading))
    if problems:
        form = EditorForm(word_list)
        form.words.data, form.places.data = saved.left, saved.places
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
