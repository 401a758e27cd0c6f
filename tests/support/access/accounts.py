from sqlalchemy import select

from tests.support.access import ACCOUNTS, EVERYONE, Rule
from tests.support.visitor import PASSWORD
from webapp.accounts import links
from webapp.accounts.tables import Link
from webapp.storage.database import db

NEW_ACCOUNT = {"username": "Newcomer", "password": PASSWORD}


def furnish(site):
    path = links.invitation_path("teacher", "Invited teacher")
    site.secret(site.people["admin"].password_hash, "")
    link_id = db.session.scalar(select(Link.id))
    return {"link": path, "link_id": link_id, "learner": site.people["learner"].id}


RULES = [
    Rule("GET /sign-up", EVERYONE),
    Rule("POST /sign-up", EVERYONE, NEW_ACCOUNT),
    Rule("GET /sign-in", EVERYONE),
    Rule("POST /sign-in", EVERYONE, {"username": "admin", "password": PASSWORD}),
    Rule("POST /sign-out", EVERYONE),
    Rule("GET /{link}", EVERYONE),
    Rule("POST /{link}", EVERYONE, NEW_ACCOUNT),
    Rule("POST /link/guessed", "", NEW_ACCOUNT, refusal=422),
    Rule("GET /account", EVERYONE),
    Rule("GET /account/export", EVERYONE),
    Rule("POST /account/password", ACCOUNTS, {"current": PASSWORD, "password": "a new one"}),
    Rule("POST /account/delete", EVERYONE.replace("admin", ""), {"current": PASSWORD}, refusal=422),
    Rule("GET /admin", "admin"),
    Rule("POST /admin/invitations", "admin", {"name": "Teacher", "role": "teacher"}),
    Rule("POST /admin/invitations/{link_id}/withdraw", "admin"),
    Rule("GET /admin/people/{learner}", "admin"),
    Rule("POST /admin/people/{learner}/role", "admin", {"role": "admin"}),
    Rule("POST /admin/people/{learner}/reset", "admin"),
    Rule("POST /admin/people/{learner}/delete", "admin", {"current": PASSWORD}),
]
