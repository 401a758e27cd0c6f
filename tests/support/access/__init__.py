"""Who may use each route and socket event: a module for each package, walked by test_access.py.

A module has `RULES`, and may have `furnish(site)`, which stores what they refer to and returns
the values for the `{names}` in their paths, forms and arguments.
"""

from collections.abc import Callable
from dataclasses import dataclass

ROLES = {
    "stranger": None,
    "guest": "guest",
    "learner": "learner",
    "student": "learner",
    "classmate": "learner",
    "teacher": "teacher",
    "other_teacher": "teacher",
    "clinician": "clinician",
    "other_clinician": "clinician",
    "admin": "admin",
}
EVERYONE = " ".join(ROLES)
ACCOUNTS = " ".join(actor for actor, role in ROLES.items() if role not in (None, "guest"))


@dataclass
class Rule:
    """A request such as "GET /lists/{list}", and the actors for whom it succeeds.

    The others get 403, 404, the sign-in page or `refusal`. Where it cannot succeed for anyone,
    `status` is what the allowed get. Bytes in `data` are sent as a file.
    """

    request: str
    allowed: str
    data: dict | None = None
    json: object = None
    status: int | None = None
    refusal: int | None = None

    def __str__(self):
        return self.request


@dataclass
class Event:
    """A socket event, sent `after` those given as (name, arguments), and who is `granted` it."""

    namespace: str
    name: str
    arguments: list
    allowed: str
    after: tuple = ()
    granted: Callable = lambda reply: "error" not in reply

    def __str__(self):
        return f"{self.namespace} {self.name}"
