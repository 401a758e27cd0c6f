"""Stored verdicts: a string with the first letter of each syllable's verdict, such as "cuw"."""

from webapp.scoring.result import KINDEST_FIRST, Verdict


def overall(letters: str) -> Verdict:
    """The verdict on a scored attempt as a whole, which is that of its worst syllable.

    "unsure" is neither a pass nor a miss: nothing was amiss, but not everything was settled.

    >>> overall("cu"), overall("uf")
    ('unsure', 'faulty')
    """
    return next(verdict for verdict in reversed(KINDEST_FIRST) if verdict[0] in letters)
