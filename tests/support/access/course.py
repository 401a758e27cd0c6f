"""The course and the end of a set. The list is the learner's, from lists.py."""

from tests.support.access import EVERYONE, Rule

RULES = [
    Rule("GET /done/four-tones", EVERYONE),
    Rule("GET /done/list-{list}", "learner", refusal=422),
]
