import json

from tests.support.access import ACCOUNTS, EVERYONE, Event, Rule
from tests.support.harness import vowel, wav
from tests.support.history import made_up
from webapp.audio.flac import to_flac
from webapp.drills.tables import Recording
from webapp.features.classroom import marking, roster
from webapp.features.classroom.assignments import create_assignment
from webapp.features.classroom.tables import Answer
from webapp.features.classroom.work import Work
from webapp.mandarin.drill import Item
from webapp.storage.base import new_id, now
from webapp.storage.database import db

ITEMS = [Item("妈", "媽", "ma1", "mother")]
TEACHERS = "teacher other_teacher admin"


def furnish(site):
    teacher, person = site.people["teacher"], site.people["student"]
    classroom = roster.create_class(teacher, "Class 1", "Asia/Shanghai")
    student = roster.join(classroom, "Student 01", person)
    roster.join(classroom, "Student 02", site.people["classmate"])
    roster.set_details(student, roster.Entry("", number="Private number"))
    [awaited] = roster.add_students(classroom, ["Student 03"])
    assignment = create_assignment(classroom, "Assigned words", ITEMS)
    test = create_assignment(classroom, "Chosen words", ITEMS, tries=1, students=[student])
    archived = roster.create_class(teacher, "Class 2", "UTC")
    archived.archived_at = now()

    attempt = made_up(person, ITEMS[0].target(), [2], now())
    attempt.id, attempt.meaning, attempt.counted = new_id(), "", True
    attempt.recording = Recording(flac=to_flac(vowel(0.3)))
    Work(assignment, student).hand_in(attempt, 0)
    db.session.flush()
    marking.mark(db.session.get_one(Answer, attempt.id), "w", "2", "Private comment")

    site.secret("Private comment", "teacher student")
    site.secret("Private number", "teacher")
    site.secret("Assigned words", "teacher student classmate")
    site.secret("Chosen words", "teacher student")
    site.secret(attempt.id, "teacher student")
    return {
        "classroom": classroom.id,
        "archived": archived.id,
        "code": classroom.code,
        "pupil": student.id,
        "awaited": awaited.id,
        "key": roster.new_key(awaited),
        "assignment": assignment.id,
        "test": test.id,
        "answer": attempt.id,
    }


NEXT_YEAR = f"{now().year + 1}-06-01T12:00"
CLASS = {"name": "Class 3", "time_zone": "UTC"}
ATTEMPT = {"id": "c" * 32, "prompt": {"set": "assignment-{test}", "item": 0}}
UPLOAD = {"attempt": json.dumps(ATTEMPT), "audio": wav(vowel(0.3)), "live": "1"}
RULES = [
    Rule("GET /classes", TEACHERS),
    Rule("POST /classes", TEACHERS, CLASS),
    Rule("GET /classes/{classroom}", "teacher"),
    Rule("GET /classes/{classroom}/code", "teacher"),
    Rule("POST /classes/{classroom}/code", "teacher"),
    Rule("GET /classes/{classroom}/students", "teacher"),
    Rule("POST /classes/{classroom}/students", "teacher", {"names": "Student 04"}),
    Rule("POST /classes/{classroom}/slips", "teacher", {"again": ""}),
    Rule("GET /classes/{classroom}/gradebook", "teacher"),
    Rule("GET /classes/{classroom}/gradebook/canvas.csv", "teacher"),
    Rule("GET /classes/{classroom}/agreement", "teacher"),
    Rule("GET /classes/{classroom}/settings", "teacher"),
    Rule("POST /classes/{classroom}/settings", "teacher", CLASS),
    Rule("POST /classes/{classroom}/archive", "teacher"),
    Rule("POST /classes/{archived}/delete", "teacher"),
    Rule("GET /students/{awaited}", "teacher"),
    Rule("POST /students/{awaited}", "teacher", {"name": "Student 05"}),
    Rule("POST /students/{awaited}/reset", "teacher"),
    Rule("POST /students/{awaited}/remove", "teacher"),
    Rule("GET /assign", TEACHERS),
    Rule("GET /assign?class={classroom}&set=assignment-{test}", "teacher"),
    Rule("POST /assign?class={classroom}", "teacher", {"set": "four-tones-ma"}),
    Rule("GET /assignments/{assignment}", "teacher"),
    Rule("GET /assignments/{assignment}/queue?item=0", "teacher"),
    Rule("GET /assignments/{assignment}/difficulties", "teacher"),
    Rule("GET /assignments/{assignment}/settings", "teacher"),
    Rule("POST /assignments/{assignment}/settings", "teacher", {"title": "A", "instructions": ""}),
    Rule("POST /assignments/{test}/release", "teacher"),
    Rule("GET /assignments/{test}/reopen", "teacher"),
    Rule("POST /assignments/{test}/reopen", "teacher", {"student": "{pupil}", "due": NEXT_YEAR}),
    Rule("POST /assignments/{assignment}/delete", "teacher"),
    Rule("GET /api/assignments/{assignment}/rows", "teacher"),
    Rule("GET /api/answers/{answer}", "teacher"),
    Rule("POST /api/answers/{answer}", "teacher", {"verdicts": "c"}),
    Event("/grid", "watch", ["{assignment}"], "teacher", granted=lambda reply: reply["watching"]),
    Rule("GET /join", EVERYONE),
    Rule("POST /join", EVERYONE, {"code": "{code}"}),
    Rule("GET /join/{code}", EVERYONE),
    Rule(
        "POST /join/{code}",
        "stranger guest " + ACCOUNTS.replace("student classmate", ""),
        {"name": "Student 06"},
        refusal=422,
    ),
    Rule("POST /join/{code}", "", {"name": "Student 03"}, refusal=422),
    Rule("POST /join/{key}", EVERYONE, {"confirmed": ""}),
    Rule("GET /classwork", EVERYONE),
    Rule("POST /classwork/key", ""),  # Every actor has a password, and so no key.
    Rule("GET /classwork/{assignment}", "student classmate"),
    Rule("GET /classwork/{test}", "student"),
    Rule("GET /classwork/{test}/speak", "student"),
    Rule("POST /classwork/{assignment}/second-look", "student", {"attempt": "{answer}"}),
    Rule("POST /api/classwork/{assignment}/seen", "student classmate", {"news": ""}),
    Rule("GET /api/classwork/{test}", "student"),
    Rule("GET /api/sets/assignment-{test}", "student teacher", refusal=422),
    Rule("GET /api/attempts/{answer}/audio", "student"),
    Rule("POST /api/attempts", "student teacher", UPLOAD, refusal=422),
    Rule("GET /assignments/{assignment}/results.csv", "teacher"),
    Rule("GET /assignments/{assignment}/results.xlsx", "teacher"),
    Rule("GET /classes/{classroom}/corpus.zip", "teacher"),
]
