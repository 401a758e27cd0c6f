"""The course, dialogues, search and the end of a set. The list is the learner's, from lists.py."""

from tests.support.access import EVERYONE, Rule
from webapp.features.course.path import join
from webapp.mandarin.course import goals


def furnish(site):
    join(site.people["learner"], goals()["beginner"])


OPEN_PAGES = (
    "/course /course/goal /course/check /dialogues/dialogue-meeting /done/four-tones "
    "/library/search?q=ma"
)
RULES = [
    *(Rule(f"GET {path}", EVERYONE) for path in OPEN_PAGES.split()),
    Rule("POST /course/goal", EVERYONE, {"goal": "child", "check": "1"}),
    Rule("POST /course/check", EVERYONE),
    Rule("POST /course/start", "learner", {"set_id": "tone-pairs"}, refusal=422),
    Rule("GET /dialogues/list-{list}", "learner", refusal=422),
    Rule("GET /done/list-{list}", "learner", refusal=422),
]
