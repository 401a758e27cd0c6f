"""A server's log says what failed and where in the code, and nothing that a visitor sent.

An address can be a secret link, and an exception's message can quote a name or a row.
"""

import logging
import re
import threading
import traceback
from pathlib import Path

from flask import has_request_context, request

PACKAGE_FOLDER = str(Path(__file__).parents[1])
# A refused origin is the usual sign of a proxy that is set up wrongly.
OPENING_WORDS = re.compile(r"\S+ is not an accepted origin|(?:[A-Za-z]+(?: |$)){0,3}")


class DiscreetFormatter(logging.Formatter):
    """Keeps our own sentences, the opening words of libraries', and tracebacks without messages."""

    def format(self, record: logging.LogRecord) -> str:
        text = record.getMessage()
        if not record.pathname.startswith(PACKAGE_FOLDER):
            text = f"{OPENING_WORDS.match(text)[0]}…"  # type: ignore[index]
        if has_request_context() and request.url_rule:
            text += f" [{request.url_rule}]"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {text}\n"]
        if record.exc_info and record.exc_info[1]:
            lines += _traceback(record.exc_info[1])
        return "".join(lines).rstrip()


def log_discreetly() -> None:
    """Send all that this process logs, and its threads' last words, through that formatter."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for logger in list(logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger) and logger.handlers:
            logger.handlers, logger.propagate = [], True
    threading.excepthook = lambda failure: logging.getLogger(__name__).error(
        "A thread failed.", exc_info=failure.exc_value
    )


def _traceback(error: BaseException, causes: int = 5) -> list[str]:
    """Each exception is given by its type, with the system's or the database's code for it."""
    cause = error.__cause__ or error.__context__
    codes = (getattr(error, name, None) for name in ("errno", "sqlite_errorname", "sqlstate"))
    return [
        *(_traceback(cause, causes - 1) if cause and causes else []),
        "Traceback (most recent call last):\n",
        *traceback.format_tb(error.__traceback__),
        " ".join([type(error).__name__, *(str(code) for code in codes if code)]) + "\n",
    ]
