"""The games' own pictures: pilots to choose from, and stickers to earn."""

from functools import cache
from importlib.resources import files


@cache
def pictures_for(purpose: str) -> tuple[str, ...]:
    """The names of the pictures that serve as a "pilot" or a "sticker"."""
    table = (files(__package__) / "pictures.tsv").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines())
    return tuple(row[1] for row in rows if row[0] == purpose)


def sticker_after(earned: int) -> str:
    """The next sticker for someone who has so many. A full album starts again."""
    stickers = pictures_for("sticker")
    return stickers[earned % len(stickers)]
