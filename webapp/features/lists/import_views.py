"""What an import box asks the server: a file's text, and what would be made of a text."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from flask import Blueprint, current_app, request
from flask_babel import get_locale, gettext
from limits import parse

from webapp.accounts.throttle import TooManyTriesError
from webapp.drills.word_import import REMEMBERED, ROLES, WordEntry, read_words
from webapp.features.lists.adding import carried
from webapp.features.lists.flags import flags
from webapp.features.lists.forms import BoxForm
from webapp.tabular.files import MAX_DECK_MB, MAX_FILE_MB, file_pages
from webapp.tabular.rows import Reading
from webapp.web.language import explain
from webapp.web.security import large_form
from webapp.web.uploads import uploaded_file

ROWS_SHOWN = 200
TEXT_SHOWN = 60
ROWS_FOR_ADDRESS = parse("300000 per 15 minutes")
FILE_ROWS = 500  # What opening a file counts as.

blueprint = Blueprint("importing", __name__, url_prefix="/api/import")
blueprint.add_app_template_global(lambda: (MAX_FILE_MB, MAX_DECK_MB), "max_import_mb")


@blueprint.post("/text")
def text() -> dict[str, Any]:
    """A file as text, to be looked over and mended in the box. Nothing is stored."""
    _count(FILE_ROWS)
    with uploaded_file("file") as file:
        return {"pages": [page._asdict() for page in file_pages(file)]}


@blueprint.post("/words")
@large_form
def words() -> dict[str, Any]:
    """The preview of a word list."""
    reading = counted_reading(lambda box: read_words(box.text.data, box.columns.data.split()))
    listed = [entry[:2] for _, entry in reading.found if not entry.speaker]
    count, lines = len(set(listed)), len(reading.found) - len(listed)
    parts = [gettext("Lines of dialogue: %(count)s.", count=lines)] if lines else []
    if count or not lines:
        parts.append(gettext("Words understood: %(count)s.", count=count))
    if repeats := len(listed) - count:
        parts.append(gettext("Repeats left out: %(count)s.", count=repeats))
    return preview(reading, " ".join(parts), partial(_word, str(get_locale()))) | {
        "columns": [
            {"role": role, "sample": cells[:TEXT_SHOWN]} for role, cells in reading.columns
        ],
        "roles": [[role, gettext(name)] for role, name in ROLES.items()],
    }


def counted_reading[R: Reading[Any]](read: Callable[[BoxForm], R]) -> R:
    """Read the posted box, within the limit on rows for one address."""
    _count(1)
    reading = read(BoxForm().read())
    _count(len(reading.found) + len(reading.problems))
    return reading


def _count(rows: int) -> None:
    key = "rows read", str(request.remote_addr)
    if not current_app.extensions["throttle"].hit(ROWS_FOR_ADDRESS, *key, count=rows):
        raise TooManyTriesError


@lru_cache(REMEMBERED)
def _word(_language: str, typed: WordEntry) -> dict[str, Any]:
    entry = carried(typed)
    found = flags(entry.hanzi, entry.pinyin, exact=entry.exact)
    if entry != typed:
        alone = typed.hanzi or typed.pinyin
        found.notes.insert(0, gettext("%(particle)s is never said alone", particle=alone))
    return {
        "speaker": entry.speaker,
        "hanzi": entry.hanzi,
        "pinyin": found.target.grouped if entry.speaker else found.target.marked,
        "meaning": entry.meaning,
        "notes": found.notes,
        "others": [other.marked for other in found.others],
    }


def preview[T](
    reading: Reading[T], summary: str, shown: Callable[[T], dict[str, Any]]
) -> dict[str, Any]:
    """The first rows, and every later one that is flagged."""
    rows = [{"line": line, **shown(each)} for line, each in reading.found]
    if flagged := sum(bool(row["notes"]) for row in rows):
        summary += " " + gettext("To look over: %(count)s.", count=flagged)
    rows[ROWS_SHOWN:] = [row for row in rows[ROWS_SHOWN:] if row["notes"]]
    return {
        "summary": summary,
        "headings": [
            {"line": row.line, "text": " ".join(row.filled)[:TEXT_SHOWN]}
            for row in reading.headings[:ROWS_SHOWN]
        ],
        "rows": rows,
        "more": len(reading.found) - len(rows),
        "problem_count": len(reading.problems),
        "problems": [
            {"line": line, "text": typed[:TEXT_SHOWN], "cause": explain(error)}
            for line, typed, error in reading.problems[:ROWS_SHOWN]
        ],
    }
