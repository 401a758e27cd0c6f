"""Fields that several features' forms share."""

from wtforms import IntegerField
from wtforms.validators import NumberRange

from webapp.drills.attempt import MAX_UTC_OFFSET_MIN


def utc_offset_field() -> IntegerField:
    """The visitor's time zone in minutes, which decides their day."""
    return IntegerField("", [NumberRange(-MAX_UTC_OFFSET_MIN, MAX_UTC_OFFSET_MIN)], default=0)
