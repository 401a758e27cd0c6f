import json
from datetime import date

from tests.support.access import Event, Rule
from tests.support.access.lists import PICTURE
from tests.support.harness import wav
from webapp.accounts.tables import Person
from webapp.drills.tables import ListPicture
from webapp.features.clinic import protocols
from webapp.features.clinic.tables import Child, Visit
from webapp.features.clinic.tokens import new_token
from webapp.mandarin.drill import Item
from webapp.mandarin.target import parse_target
from webapp.storage.base import new_id
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

SPEECH = spoken(parse_target("ma1"))
DAY = date(2025, 6, 2)


def furnish(site):
    clinician = site.people["clinician"]
    picture = ListPicture(id=new_id(), person_id=clinician.id, webp=PICTURE.getvalue())
    item = Item("妈", "媽", "ma1", "mum", picture_id=picture.id)
    token = new_token(item, SPEECH, position=0, elicitation="named")
    visit = Visit(day=DAY, protocol="own", items=[vars(item)], reached=1, tokens=[token])
    visit.trials = protocols.listening_trials()
    imported = Visit(day=DAY, protocol="import")
    child = Child(
        pseudonym="Private child",
        born_on=date(2021, 3, 1),
        consent_on=DAY,
        device_notes="Private device",
        # With a colleague, the clinician's account can be deleted like any other.
        clinicians=[clinician, Person(role="clinician", name="Colleague")],
        visits=[imported, visit],
    )
    db.session.add_all([picture, child])
    db.session.flush()
    site.secret("Private child", "clinician")
    site.secret("Private device", "clinician")
    ids = {"child": child.id, "visit": visit.id, "import": imported.id, "token": token.id}
    return ids | {"clinician": clinician.id}


CLINICIANS = "clinician other_clinician admin"
RECORD = {"pseudonym": "Child B", "born": "2021-03"}
TAKE = {"id": "c" * 32, "prompt": {"visit": "{visit}", "item": 0, "elicitation": "named"}}
FILE = {"audio": wav(SPEECH), "pinyin": "ma1", "hanzi": "", "elicitation": "named"}
RULES = [
    Rule("GET /clinic", CLINICIANS),
    Rule("GET /clinic/children/new", CLINICIANS),
    Rule("POST /clinic/children/new", CLINICIANS, RECORD),
    Rule("GET /clinic/children/{child}", "clinician"),
    Rule("GET /clinic/children/{child}/edit", "clinician"),
    Rule("POST /clinic/children/{child}/edit", "clinician", RECORD),
    Rule("POST /clinic/children/{child}/clinicians", "clinician", {"username": "other_clinician"}),
    Rule("POST /clinic/children/{child}/delete", "clinician", {"pseudonym": "Private child"}),
    Rule("GET /clinic/children/{child}/log", "clinician"),
    Rule("GET /admin/access-log", "admin"),
    Rule("POST /admin/people/{clinician}/reset", ""),
    Rule("GET /clinic/children/{child}/visits", "clinician"),
    Rule("POST /clinic/children/{child}/visits", "clinician", {"protocol": "xu", "day": f"{DAY}"}),
    Rule("GET /clinic/visits/{visit}", "clinician"),
    Rule("GET /clinic/visits/{visit}/edit", "clinician"),
    Rule("POST /clinic/visits/{visit}/edit", "clinician", {"day": f"{DAY}", "note": "Tired"}),
    Rule("POST /api/clinic/visits/{visit}/items/0/redo", "clinician"),
    Rule("GET /api/clinic/visits/{visit}/items/0/sound", "clinician"),
    Rule("POST /clinic/visits/{visit}/reveal", "clinician"),
    Rule("POST /clinic/visits/{visit}/delete", "clinician"),
    Rule("GET /clinic/visits/{visit}/session", "clinician"),
    Rule("POST /api/clinic/visits/{visit}/items/0/skip", "clinician"),
    Rule("POST /api/clinic/visits/{visit}/items/0/elicitation", "clinician", {"how": "imitated"}),
    Rule("GET /api/clinic/visits/{visit}/items/0/picture", "clinician"),
    Event("/attempts", "start", [TAKE], "clinician"),
    Rule(
        "POST /api/attempts",
        "clinician",
        {"attempt": json.dumps(TAKE), "audio": wav(SPEECH)},
        refusal=422,
    ),
    Rule("POST /clinic/visits/{import}/listening", "clinician"),
    Rule("GET /clinic/visits/{visit}/listening", "clinician"),
    Rule("GET /api/clinic/visits/{visit}/trials/0", "clinician"),
    Rule(
        "POST /api/clinic/visits/{visit}/trials/0",
        "clinician",
        {"choice": "left", "voice": "built-in"},
    ),
    Rule("GET /clinic/children/{child}/import", "clinician"),
    Rule("POST /api/clinic/import/preview", CLINICIANS, {"names": "ma1.wav"}),
    Rule("POST /api/clinic/children/{child}/visits/{import}/files/0", "clinician", FILE),
    Rule("POST /api/clinic/tokens/{token}/heard", "clinician", {"heard": "1"}),
    Rule("GET /clinic/visits/{visit}/judge", "clinician"),
    Rule("POST /clinic/tokens/{token}/heard", "clinician", {"tone-0": "1"}),
    Rule("GET /clinic/tokens/{token}", "clinician"),
    Rule("POST /clinic/tokens/{token}", "clinician", {"edit": "exclude"}),
    Rule("GET /api/clinic/tokens/{token}/audio", "clinician"),
    Rule("GET /api/clinic/tokens/{token}/spectrogram.png", "clinician"),
]
