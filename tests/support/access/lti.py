"""A platform's routes act on its signed message alone, which tests/features/lti/ sends."""

from tests.support.access import EVERYONE, Rule
from tests.support.visitor import PASSWORD
from webapp.accounts.tables import Person
from webapp.features.classroom import roster
from webapp.features.lti import platforms
from webapp.features.lti.tables import Course
from webapp.storage.base import now
from webapp.storage.database import db

SITE = "https://courses.test"
FORM = {"addresses": SITE, "issuer": SITE, "client_id": "client"}
FORM |= dict.fromkeys(["login_url", "token_url", "keys_url"], SITE)


def furnish(site):
    platform, token = platforms.add(SITE)
    classroom = roster.create_class(site.people["teacher"], "Class 3", "UTC")
    classroom.archived_at = now()
    owner = Person(role="teacher", name="Course")
    db.session.add(
        Course(platform=platform, deployment="1", context="1", teacher=owner, classroom=classroom)
    )
    site.secret("courses.test/private", "admin")
    platform.keys_url = f"{SITE}/private"
    return {"platform": platform.id, "registration": token, "linked": classroom.id}


RULES = [
    Rule("GET /admin/platforms", "admin"),
    Rule("POST /admin/platforms", "admin", {"addresses": SITE}),
    Rule("GET /admin/platforms/{platform}", "admin"),
    Rule("POST /admin/platforms/{platform}", "admin", FORM),
    Rule("POST /admin/platforms/{platform}/delete", "admin", {"current": PASSWORD}),
    Rule("POST /classes/{linked}/send-grades", "teacher"),
    Rule("GET /lti/keys", EVERYONE),
    Rule("GET /lti/register/{registration}?openid_configuration=unread", EVERYONE),
    Rule("POST /lti/register/unknown", "", refusal=400),
    Rule("GET /lti/login", "", refusal=400),
    Rule("POST /lti/login", "", refusal=400),
    Rule("POST /lti/launch", "", refusal=400),
    Rule("GET /lti/enter", "", refusal=400),
    Rule("POST /lti/pick", "", refusal=400),
    Rule("POST /api/lti/import/words", "", {"text": "ma1"}, refusal=400),
]
