"""What the import box asks the server about a roster."""

from typing import Any

from flask import Blueprint
from flask_babel import gettext

from webapp.features.classroom.roster_import import RosterEntry, read_roster
from webapp.features.lists.import_views import counted_reading, preview

blueprint = Blueprint("roster_preview", __name__, url_prefix="/api/import")


@blueprint.post("/names")
def names() -> dict[str, Any]:
    """The preview of a roster."""
    reading = counted_reading(lambda box: read_roster(box.text.data))
    summary = gettext("Names understood: %(count)s.", count=len(reading.found))
    return preview(reading, summary, _name)


def _name(found: RosterEntry) -> dict[str, Any]:
    notes = [gettext("Same name as an earlier student")] if found.namesake else []
    details = [found.student_id or found.canvas_id, found.email or found.login_id, found.section]
    return {"name": found.name, "details": " · ".join(filter(None, details)), "notes": notes}
