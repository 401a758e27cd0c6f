"""Practice and the pages around it. The list is the learner's, from lists.py."""

import json

from tests.support.access import EVERYONE, Event, Rule
from tests.support.harness import new_attempt, silence, wav
from webapp.audio.pcm import to_pcm
from webapp.drills.attempt import judged
from webapp.drills.tables import DrillSession
from webapp.mandarin.target import parse_target
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

TARGET = parse_target("ma1")
SPEECH = spoken(TARGET)
TYPED, LISTED = {"text": "ma1", "reading": 0}, {"set": "list-{list}", "item": 0}


def furnish(site):
    learner = site.people["learner"]
    item = {"hanzi": "妈", "traditional": "媽", "pinyin": "ma1", "meaning": ""}
    test = DrillSession(
        person_id=learner.id, kind="psc", title="Test", withholds=True, items=[item]
    )
    attempt, _ = judged(learner, TARGET, SPEECH)
    attempt.drill_session, attempt.position = test, 0
    db.session.add(attempt)
    db.session.flush()
    site.secret(attempt.id, "learner")
    return {"own_attempt": attempt.id, "mock_test": test.id}


def upload(prompt, **fields):
    return {"attempt": json.dumps(new_attempt(prompt=prompt, **fields)), "audio": wav(SPEECH)}


def streaming(prompt, allowed):
    start, audio = ("start", [new_attempt(prompt=prompt)]), ("audio", [0, to_pcm(silence(0.08))])
    return [
        Event("/attempts", *start, allowed),
        Event("/attempts", *audio, allowed, after=[start]),
        Event("/attempts", "finish", [], allowed, after=[start, audio]),
    ]


OPEN_PAGES = (
    "/ /guide /settings /messages.js /static/logo.svg /today /progress /listening /mock-test "
    "/library /library/lessons/neutral-tone /library/sets/four-tones-ma "
    "/api/listening/tones /api/readings?text=ma1 /api/sets/hsk3-1"
)
RULES = [
    *(Rule(f"GET {path}", EVERYONE) for path in OPEN_PAGES.split()),
    Rule("POST /settings", EVERYONE),
    Rule("POST /review", EVERYONE),
    Rule("POST /weak-spots", EVERYONE),
    Rule("POST /api/listening/tones", EVERYONE, {"answer": "0", "chosen": "0"}),
    Rule("GET /library/sets/list-{list}", "learner", refusal=422),
    Rule("GET /api/sets/list-{list}", "learner", refusal=422),
    Rule("GET /api/sets/list-{list}/0", "learner", refusal=422),
    Rule("GET /api/sets/sitting-{mock_test}/0", "learner", refusal=422),
    *(
        rule
        for path in ("build-up", "other-readings")
        for rule in (
            Rule(f"GET /api/{path}?syllable=0&prompt={json.dumps(TYPED)}", EVERYONE),
            Rule(f"GET /api/{path}?syllable=0&prompt={json.dumps(LISTED)}", "learner", refusal=422),
        )
    ),
    Rule("POST /api/attempts", EVERYONE, upload(TYPED)),
    Rule("POST /api/attempts", "learner", upload(LISTED), refusal=422),
    Rule("GET /api/attempts/{own_attempt}/audio", "learner"),
    Rule("DELETE /api/voice", EVERYONE),
    *streaming(TYPED, EVERYONE),
    *streaming(LISTED, "learner"),
    Event("/attempts", "cancel", [], EVERYONE),
    Rule("POST /api/mock-tests", EVERYONE),
    Rule("POST /api/mock-tests/{mock_test}/end", "learner"),
    Rule("GET /api/mock-tests/{mock_test}/0", "learner"),
]
