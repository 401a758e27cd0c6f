"""What an import box asks the server: a file's text, and what would be made of a text."""

from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, request
from flask_babel import gettext

from webapp.importing.files import MAX_FILE_MB, file_pages
from webapp.importing.roster import Name, read_roster
from webapp.importing.rows import Reading
from webapp.importing.words import Entry, read_words
from webapp.language import explain
from webapp.lists.flags import flags
from webapp.security import large_form
from webapp.uploads import uploaded_file

ROWS_SHOWN = 200
TEXT_SHOWN = 60

T = TypeVar("T")

blueprint = Blueprint("importing", __name__, url_prefix="/api/import")
blueprint.add_app_template_global(lambda: MAX_FILE_MB, "max_import_mb")


@blueprint.post("/text")
def text() -> dict[str, Any]:
    """A file as text, to be looked over and mended in the box. Nothing is stored."""
    with uploaded_file("file") as file:
        return {"pages": [page._asdict() for page in file_pages(file)]}


@blueprint.post("/words")
@large_form
def words() -> dict[str, Any]:
    """The preview of a word list."""
    reading = read_words(request.form["text"])
    count = len({(entry.hanzi, entry.pinyin) for _, entry in reading.found})
    summary = gettext("Words understood: %(count)s.", count=count)
    if repeats := len(reading.found) - count:
        summary += " " + gettext("Repeats left out: %(count)s.", count=repeats)
    return _preview(reading, summary, _word)


@blueprint.post("/names")
def names() -> dict[str, Any]:
    """The preview of a roster."""
    reading = read_roster(request.form["text"])
    summary = gettext("Names understood: %(count)s.", count=len(reading.found))
    return _preview(reading, summary, _name)


def _name(found: Name) -> dict[str, Any]:
    notes = [gettext("Same name as an earlier student")] if found.namesake else []
    return {"name": found.name, "notes": notes}


def _word(entry: Entry) -> dict[str, Any]:
    found = flags(entry.hanzi, entry.pinyin, exact=entry.exact)
    return {
        "hanzi": entry.hanzi,
        "pinyin": found.target.marked,
        "meaning": entry.meaning,
        "notes": found.notes,
        "others": [other.marked for other in found.others],
    }


def _preview(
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
