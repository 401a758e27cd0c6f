"""The forms that make and edit a list."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from wtforms import (
    SelectMultipleField,
    TextAreaField,
)

from webapp.accounts.forms import name_field
from webapp.drills.tables import ListWord, WordList
from webapp.drills.word_import import WordReading, read_words
from webapp.messages import N_
from webapp.storage.database import db
from webapp.web.forms import Form, text

WORDS_ON_PAGE = 50


class ListForm(Form):
    """A list's name and more words. `then` is the button that was pressed.

    `columns` has the roles chosen for the columns of `words`, and `places` is `Saved.places`.
    """

    title = name_field(N_("Name of the list"))
    words = TextAreaField("", default="")
    columns = text()
    places = text()
    then = text()

    def reading(self) -> WordReading:
        """What the box holds."""
        return read_words(self.words.data, self.columns.data.split())


class EditorForm(ListForm):
    """With a page of the list's words, whose ids are in `word`. lists/word.html draws each."""

    word = SelectMultipleField("", default=(), validate_choice=False)
    exact = SelectMultipleField("", default=(), validate_choice=False)
    remove = SelectMultipleField("", default=(), validate_choice=False)

    def shown(self, word_list: WordList) -> Sequence[ListWord]:
        """Those of the page's words that are still in the list."""
        in_list = select(ListWord).filter_by(list_id=word_list.id)
        on_page = ListWord.id.in_((self.word.data or [])[:WORDS_ON_PAGE])
        return db.session.scalars(in_list.where(on_page)).all()

    def stored(self, row: WordList) -> dict[str, Any]:
        words = {word.id: (word.pinyin, word.meaning, word.exact) for word in self.shown(row)}
        return {"title": row.title, **words}


class CopyForm(Form):
    """The id of the set to copy."""

    set = text()


class BoxForm(Form):
    """What an import box holds, and the roles chosen for its columns."""

    columns = text()
    text = text()
