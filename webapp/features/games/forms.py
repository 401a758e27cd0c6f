"""The form that gives a game."""

from wtforms import IntegerField, SelectMultipleField
from wtforms.validators import Optional

from webapp.features.games.levels import LEVELS
from webapp.messages import N_
from webapp.web.forms import Form, choice, text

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
