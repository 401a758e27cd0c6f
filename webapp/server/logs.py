"""A server's log says what failed, why, and where in the code, but nothing that a visitor sent.

An address can be a secret link, and an exception's message can quote a name or a row. The scoring
processes import this, so it does not import Flask.
"""

import logging
import re
import threading
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

from webapp.messages import InputError

PACKAGE_FOLDER = str(Path(__file__).parents[1])
LONGEST_LINE = 300
SHORTEST_SECRET = 3  # Shorter values, such as "1" or "on", occur in any sentence.
PRIVATE = re.compile(
    r"""
      (?<=://) [^\s/]* (?=@)                  # The user and password of an address.
    | (?<![:/]) /(?!/) [^\s/] \S*             # A path and its query.
    | (?<!\w) b? (?: '.*' | ".*" ) (?!\w)     # From the first quote to the last.
    | [\w.+-]+ @ [\w-]+ \. [\w.-]+            # An e-mail address.
    | (?<=ip=) [\w.:]+ | ^ \S+ \ -\ -\ \[.*?] # A visitor's address, in the web servers' words.
    | (?=[\w-]*[a-z]) (?=[\w-]*[0-9A-Z]) [\w-]{30,}  # A token or an id.
    | \w* [^\x00-\x7f] \S*                    # Libraries write ASCII, so this was typed.
    """,
    re.VERBOSE,
)
# What these quote is a name in the code, or one of the server's own files.
ABOUT_CODE = (AttributeError, ImportError, NameError, FileNotFoundError, PermissionError)

# The pattern of the route being served, and the values that came with the request.
RequestDetails = Callable[[], tuple[str, Iterable[str]]]


class DiscreetFormatter(logging.Formatter):
    """Keeps our own sentences whole. In libraries' and in exceptions', values become "…"."""

    def __init__(self, request_details: RequestDetails) -> None:
        super().__init__()
        self._request_details = request_details

    def format(self, record: logging.LogRecord) -> str:
        route, values = self._request_details()
        sent = sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len)[::-1]
        text = record.getMessage()
        if not record.pathname.startswith(PACKAGE_FOLDER):
            text = redacted(text, sent)
        if route:
            text += f" [{route}]"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {text}\n"]
        if record.exc_info and record.exc_info[1]:
            lines += _traceback(record.exc_info[1], sent)
        return "".join(lines).rstrip()


def log_discreetly(request_details: RequestDetails = lambda: ("", ())) -> None:
    """Send all that this process logs, and its threads' last words, through that formatter."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(request_details))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for logger in list(logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger) and logger.handlers:
            logger.handlers, logger.propagate = [], True
    threading.excepthook = lambda failure: logging.getLogger(__name__).error(
        "A thread failed.", exc_info=failure.exc_value
    )


def redacted(text: str, sent: Iterable[str] = ()) -> str:
    """The first line, less what was `sent` and whatever looks like a value or a secret.

    Databases quote rows and statements in the lines after the first.
    """
    line = text.strip().partition("\n")[0]
    for value in sent:
        line = re.sub(re.escape(value[:LONGEST_LINE]), "…", line, flags=re.IGNORECASE)
    if len(line) > LONGEST_LINE:  # A quote that is cut would not be seen as one.
        line = re.split("['\"]", line[:LONGEST_LINE])[0] + "…"
    return PRIVATE.sub("…", line)


def _traceback(error: BaseException, sent: list[str], causes: int = 5) -> list[str]:
    cause = error.__cause__ or error.__context__
    if isinstance(error, InputError):
        message = error.template
    else:
        message = str(error) if isinstance(error, ABOUT_CODE) else redacted(str(error), sent)
    return [
        *(_traceback(cause, sent, causes - 1) if cause and causes else []),
        "Traceback (most recent call last):\n",
        *traceback.format_tb(error.__traceback__),
        f"{type(error).__name__}: {message}\n",
    ]
