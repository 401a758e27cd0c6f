"""What an import box asks the server: a file's text, and what would be made of a text."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar

from flask import Blueprint, current_app, request
from flask_babel import get_locale, gettext
from limits import parse

from webapp.accounts.throttle import TooManyTriesError
from webapp.drills.word_import import REMEMBERED, WordEntry, read_words
from webapp.features.lists.flags import flags
from webapp.tabular.files import MAX_FILE_MB, file_pages
from webapp.tabular.rows import Reading
from webapp.web.language import explain
from webapp.web.security import large_form
from webapp.web.uploads import uploaded_file

ROWS_SHOWN = 200
TEXT_SHOWN = 60
ROWS_FOR_ADDRESS = parse("300000 per 15 minutes")
FILE_ROWS = 500  # What opening a file counts as.

T = TypeVar("T")

blueprint = Blueprint("importing", __name__, url_prefix="/api/import")
blueprint.add_app_template_global(lambda: MAX_FILE_MB, "max_import_mb")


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
    reading = counted_reading(read_words)
    count = len({(entry.hanzi, entry.pinyin) for _, entry in reading.found})
    summary = gettext("Words understood: %(count)s.", count=count)
    if repeats := len(reading.found) - count:
        summary += " " + gettext("Repeats left out: %(count)s.", count=repeats)
    return preview(reading, summary, partial(_word, str(get_locale())))


def counted_reading[T](read: Callable[[str], Reading[T]]) -> Reading[T]:
    """Read the posted text, within the limit on rows for one address."""
    _count(1)
    reading = read(request.form["text"])
    _count(len(reading.found) + len(reading.problems))
    return reading


def _count(rows: int) -> None:
    key = "rows read", str(request.remote_addr)
    if not current_app.extensions["throttle"].hit(ROWS_FOR_ADDRESS, *key, count=rows):
        raise TooManyTriesError


@lru_cache(REMEMBERED)
def _word(_language: str, entry: WordEntry) -> dict[str, Any]:
    found = flags(entry.hanzi, entry.pinyin, exact=entry.exact)
    return {
        "hanzi": entry.hanzi,
        "pinyin": found.target.marked,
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
