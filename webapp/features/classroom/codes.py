"""A class's code, which lets anyone join it, and a student's key, which opens their account."""

import secrets
import unicodedata

from markupsafe import Markup

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # Without 0, O, 1, I and L, which look alike.
CODE_LENGTH = 6
KEY_LENGTH = 12


def random_code(length: int) -> str:
    """A code or a key."""
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def grouped(code: str) -> str:
    """In threes, for reading aloud and copying by hand."""
    return "-".join(code[start : start + 3] for start in range(0, len(code), 3))


def read_code(typed: str) -> str:
    """A code or key in any case or width, with any separators, or the link that ends in it."""
    last = unicodedata.normalize("NFKC", typed).strip().rstrip("/").rpartition("/")[2]
    return "".join(filter(str.isalnum, last)).upper()


def qr_code(address: str) -> Markup:
    """An SVG element, black on white in either theme so that every camera reads it."""
    import segno

    drawn = segno.make_qr(address).svg_inline(omitsize=True, light="#fff", svgclass="qr")
    return Markup(drawn.replace("<svg", '<svg aria-hidden="true"', 1))
