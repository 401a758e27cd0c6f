import json
from datetime import date

from sqlalchemy import select

from tests.support.access import EVERYONE, Event, Rule
from tests.support.harness import vowel, wav
from webapp.features.classroom.tables import Classroom
from webapp.features.clinic.tables import Child
from webapp.features.games import home_links
from webapp.features.games.players import Player
from webapp.features.games.rounds import start_round
from webapp.features.games.tables import Task
from webapp.storage.database import db


def furnish(site):
    child = db.session.scalar(select(Child).filter_by(pseudonym="Private child"))
    classroom = db.session.scalar(select(Classroom).filter_by(name="Class 1"))
    task = Task(classroom=classroom, tones="1234", rounds=1)
    db.session.add(task)
    childs, learners = (
        start_round(player, "pitch", None, date(2025, 6, 2))
        for player in (Player(child_id=child.id), Player(person_id=site.people["learner"].id))
    )
    home = home_links.issue(child)
    return {"home": home, "task": task.id, "childs_round": childs.id, "round": learners.id}


def turn(round_id, **seat):
    return {"id": "d" * 32, "prompt": {"round": round_id, "step": 0, **seat}}


TURNS = [
    (turn("{round}"), "learner"),
    (turn("{childs_round}"), ""),
    (turn("{childs_round}", child="{child}"), "clinician"),
    (turn("{childs_round}", home="{home}"), EVERYONE),
    (turn("{round}", home="{home}"), ""),
]
TASK = {"level": "tones", "tone": "1", "rounds": "5"}
AUDIO = wav(vowel(0.3))
RULES = [
    Rule("GET /games", EVERYONE),
    Rule("GET /games/home/{home}", EVERYONE),
    Rule("GET /games/home/{child}", "", refusal=422),
    Rule("GET /games/children/{child}/play", "clinician"),
    Rule("GET /games/children/{child}", "clinician"),
    Rule("POST /games/children/{child}", "clinician", TASK),
    Rule("POST /games/children/{child}/link", "clinician"),
    Rule("POST /games/children/{child}/link/withdraw", "clinician"),
    Rule("GET /games/classes/{classroom}", "teacher"),
    Rule("POST /games/classes/{classroom}", "teacher", TASK),
    Rule("POST /games/classes/{classroom}", "teacher", {"remove": "{task}"}),
    Rule("GET /api/games/sounds/up", EVERYONE),
    Rule("POST /api/games/rounds", EVERYONE),
    Rule("POST /api/games/rounds", "clinician", {"child": "{child}"}, refusal=422),
    Rule("POST /api/games/rounds", "student classmate", {"task": "{task}"}, refusal=422),
    *(Event("/attempts", "start", [sent], allowed) for sent, allowed in TURNS),
    *(
        Rule("POST /api/attempts", who, {"attempt": json.dumps(sent), "audio": AUDIO}, refusal=422)
        for sent, who in TURNS
    ),
]
