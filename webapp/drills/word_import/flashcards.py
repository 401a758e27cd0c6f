"""What Anki and Pleco put around the words that they export as text."""

import re
from typing import NamedTuple

from webapp.tabular import anki
from webapp.tabular.rows import Row, plain

_ANKI_HEADER = re.compile(
    r"#(?:separator|html|tags|columns|notetype|deck|if matches|"
    r"(?:guid|notetype|deck|tags) column(?=:(?P<column>\d{1,2})\b)):"
)
_PLECO_CATEGORY = "//"
_PLECO_MARK = re.compile("[\ueab0-\ueaff]")  # Private-use characters, for line breaks and bold.


class Cards(NamedTuple):
    """`lines` are as many as the text had. `ignored` are the columns of ids, decks and tags."""

    lines: list[str]
    headings: list[Row]
    ignored: set[int]


def without_markup(text: str) -> Cards:
    """The text without HTML and sounds, and with empty lines for its headers and categories."""
    cards = Cards([], [], set())
    for number, line in enumerate(text.splitlines(), 1):
        seen = plain(line).strip()
        header = _ANKI_HEADER.match(seen)
        if header and header["column"]:
            cards.ignored.add(int(header["column"]) - 1)
        if header or seen.startswith(_PLECO_CATEGORY):
            cards.headings.append(Row(number, seen, [seen]))
            cards.lines.append("")
        else:
            cards.lines.append(anki.as_text(_PLECO_MARK.sub(" ", line)))
    return cards
