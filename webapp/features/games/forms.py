"""The forms that give a game and deal a round."""

from wtforms import IntegerField, SelectField, SelectMultipleField
from wtforms.validators import Optional

from webapp.drills.forms import utc_offset_field
from webapp.features.games.levels import LEVELS
from webapp.messages import N_
from webapp.web.forms import Flag, Form, choice, text

MAX_ROUNDS = 100
ALL_TONES = "1234"


class TaskForm(Form):
    """`remove` is the button beside a game that was given."""

    level = choice(
        N_("Game"),
        {"": N_("Automatic level")} | {name: level.title for name, level in LEVELS.items()},
        default="",
    )
    student = text(N_("For"))
    rounds = IntegerField(
        N_("Rounds to aim for"),
        [Optional()],
        default=10,
        render_kw={"min": 1, "max": MAX_ROUNDS, "required": True},
    )
    tone = SelectMultipleField("", default=list(ALL_TONES), validate_choice=False)
    remove = text()


class RoundForm(Form):
    """What to deal. With `again`, a task that is still to do comes before `task` or `level`."""

    level = SelectField("", choices=["", *LEVELS], default="")
    task = text()
    again = Flag("")
    utc_offset_min = utc_offset_field()
