from sqlalchemy import select

from tests.support.access import Rule
from tests.support.assessments import add_child, varied, visit
from webapp.accounts.tables import Person
from webapp.features.clinic.tables import Child
from webapp.features.reports.reference import member_from
from webapp.features.reports.tables import ReferenceGroup
from webapp.storage.database import db


def furnish(site):
    own = [site.people["clinician"], Person(role="clinician", name="Second colleague")]
    for number in range(3):
        add_child(own, visit(varied(12)), pseudonym=f"Hearing peer {number}", reference=True)
    site.secret("Hearing peer", "clinician")
    members = [member_from(child) for child in db.session.scalars(select(Child)) if child.reference]
    db.session.add(ReferenceGroup(clinician_id=own[0].id, size=3, hits={}, members=members))
    db.session.commit()
    return {}


RULES = [
    Rule("GET /clinic/children/{child}/report", "clinician"),
    Rule("GET /clinic/children/{child}/tokens.csv", "clinician"),
    Rule("POST /api/clinic/children/{child}/rescoring", "clinician"),
    Rule("POST /clinic/visits/{visit}/report", "clinician"),
    Rule("GET /clinic/visits/{visit}/recordings.zip", "clinician"),
    Rule("GET /clinic/visits/{visit}/family", "clinician"),
    Rule("POST /clinic/visits/{visit}/family", "clinician", {"family_signature": "Clinician"}),
    Rule("GET /clinic/agreement", "clinician other_clinician admin"),
    Rule("POST /api/clinic/agreement/rescoring", "clinician other_clinician admin"),
    Rule("GET /clinic/reference", "clinician other_clinician admin"),
    Rule("POST /clinic/reference", "clinician", refusal=422),
    Rule("POST /api/clinic/reference/training", "clinician other_clinician admin"),
]
