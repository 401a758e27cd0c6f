"""The pages of a person's own lists."""

import math
from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from sqlalchemy import func, select

from webapp.accounts.credentials import MAX_NAME_LENGTH, tidy_name
from webapp.accounts.identity import stored_visitor, visitor
from webapp.forms import form_page
from webapp.language import explain
from webapp.lists import editing
from webapp.mandarin.wordlist import MAX_MEANING_LENGTH
from webapp.practice.tables import ListWord, WordList
from webapp.storage.database import db

WORDS_ON_PAGE = 50
PROBLEMS_SHOWN = 10

blueprint = Blueprint("lists", __name__, url_prefix="/lists")
blueprint.context_processor(
    lambda: {"max_title_length": MAX_NAME_LENGTH, "max_meaning_length": MAX_MEANING_LENGTH}
)


@blueprint.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    """The visitor's lists, and a form for a new one."""

    def show(error: str | None) -> str:
        size = select(func.count()).where(ListWord.list_id == WordList.id).scalar_subquery()
        own = select(WordList, size).where(WordList.person_id == visitor().id)
        lists = db.session.execute(own.order_by(WordList.created_at.desc())).all()
        return render_template("lists/index.html", lists=lists, error=error)

    def act() -> ResponseReturnValue:
        entries, problems = editing.read_words(request.form["words"])
        word_list = editing.new_list(stored_visitor(), request.form["title"])
        return _saved(word_list, editing.add_words(word_list, entries), problems)

    return form_page(show, act)


@blueprint.route("/<list_id>", methods=["GET", "POST"])
def edit(list_id: str) -> ResponseReturnValue:
    """Rename a list, change or remove a page of its words, and add more."""
    word_list = _own(list_id)

    def act() -> ResponseReturnValue:
        form = request.form
        entries, problems = editing.read_words(form["words"])
        word_list.title = tidy_name(form["title"])
        shown = ListWord.id.in_(form.getlist("word")[:WORDS_ON_PAGE])
        words = select(ListWord).filter_by(list_id=list_id).where(shown)
        for word in db.session.scalars(words).all():
            if word.id in form.getlist("remove"):
                db.session.delete(word)
            else:
                editing.change_word(word, form[f"pinyin-{word.id}"], form[f"meaning-{word.id}"])
        return _saved(word_list, editing.add_words(word_list, entries), problems)

    return form_page(lambda error: _editor(word_list, request.form.get("words", ""), error), act)


@blueprint.post("/<list_id>/delete")
def delete(list_id: str) -> ResponseReturnValue:
    """Delete a list. Attempts on its words stay."""
    db.session.delete(_own(list_id))
    db.session.commit()
    flash(gettext("The list is deleted."))
    return redirect(url_for(".index"), 303)


def _own(list_id: str) -> WordList:
    own = select(WordList).filter_by(id=list_id, person_id=visitor().id)
    return db.one_or_abort(own)


def _saved(word_list: WordList, added: int, problems: list[editing.Problem]) -> ResponseReturnValue:
    """Commit. Words that could not be read stay in the box, to be mended."""
    db.session.commit()
    if "practise" in request.form and not problems and word_list.words:
        return redirect(url_for("practice.page", set=word_list.set_id), 303)
    flash(gettext("Saved. Words added: %(count)s.", count=added) if added else gettext("Saved."))
    if problems:
        return _editor(word_list, "\n".join(piece.text for piece, _ in problems), None, problems)
    return redirect(url_for(".edit", list_id=word_list.id, page=request.args.get("page")), 303)


def _editor(
    word_list: WordList, typed: str, error: str | None, problems: Sequence[editing.Problem] = ()
) -> str:
    in_list = select(ListWord).filter_by(list_id=word_list.id)
    size = db.session.execute(in_list.with_only_columns(func.count())).scalar_one()
    pages = max(math.ceil(size / WORDS_ON_PAGE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    words = db.session.scalars(
        in_list.order_by(ListWord.position).offset((page - 1) * WORDS_ON_PAGE).limit(WORDS_ON_PAGE)
    )
    return render_template(
        "lists/edit.html",
        list=word_list,
        size=size,
        words=[(word, editing.choices(word)) for word in words],
        page=page,
        pages=pages,
        typed=typed,
        error=error,
        problem_count=len(problems),
        problems=[(piece, explain(cause)) for piece, cause in problems[:PROBLEMS_SHOWN]],
    )
