"""Model sounds. The list is the learner's, from lists.py."""

import json

from tests.support.access import EVERYONE, Rule
from tests.support.access.practice import LISTED, SPEECH, TYPED
from tests.support.harness import wav

RULES = [
    Rule(f"GET /api/voices?prompt={json.dumps(TYPED)}", EVERYONE),
    Rule(f"GET /api/voices?prompt={json.dumps(LISTED)}", "learner", refusal=422),
    Rule(
        "POST /api/corrections",
        "learner",
        {"prompt": json.dumps(LISTED), "audio": wav(SPEECH)},
        refusal=422,
    ),
    Rule("GET /voices", "admin"),
    Rule("GET /api/voices/progress", "admin"),
    Rule("POST /voices", "admin", status=422),
]
