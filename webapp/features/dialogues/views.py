"""The dialogue page, for any drill set whose items have speakers."""

from flask import Blueprint, Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from webapp.accounts.identity import visitor
from webapp.drills.set_progress import progress_in
from webapp.drills.sources import find_set, is_withheld, shown_title
from webapp.drills.tables import ASSIGNMENT_PREFIX
from webapp.mandarin.drill import DrillSet
from webapp.messages import N_, InputError

blueprint = Blueprint("dialogues", __name__, url_prefix="/dialogues")


def init_app(app: Flask) -> None:
    """Add the page, and offer `practice_url` to templates."""
    app.register_blueprint(blueprint)


@blueprint.app_template_global()
def practice_url(drill_set: DrillSet, item: int = 0) -> str:
    """Where to practise a set: a dialogue from its opening, and any other from this item."""
    if drill_set.is_dialogue:
        return url_for("dialogues.page", set_id=drill_set.id)
    return url_for("practice.page", set=drill_set.id, item=item)


@blueprint.get("/<set_id>")
def page(set_id: str) -> ResponseReturnValue:
    """Take one `part`, from this `line` on. Unless they choose, the voice speaks first."""
    drill_set = find_set(set_id)
    if is_withheld({"set": set_id}):
        raise InputError(N_("This is a test, so it has no voice to talk to. Open it in Classwork."))
    if not (speakers := drill_set.speakers):
        return redirect(practice_url(drill_set))
    items, part = drill_set.items[:], request.args.get("part")
    line = request.args.get("line", 0, type=int)
    is_assigned = set_id.startswith(ASSIGNMENT_PREFIX)
    return render_template(
        "dialogues/page.html",
        set=drill_set,
        title=shown_title(drill_set),
        items=items,
        speakers=speakers,
        part=part if part in speakers else speakers[1],
        line=line if 0 <= line < len(items) else 0,
        ticks=progress_in(visitor(), drill_set).to_json()["ticks"],
        assignment_id=set_id.removeprefix(ASSIGNMENT_PREFIX) if is_assigned else None,
    )
