from tests.assessments import add_child, varied, visit
from tests.web.access import Rule


def furnish(site):
    own = [site.people["clinician"]]
    child = add_child(own, visit(varied(12)), pseudonym="Reported child")
    for number in range(3):
        add_child(own, visit(varied(12)), pseudonym=f"Hearing peer {number}", reference=True)
    site.secret("Reported child", "clinician")
    site.secret("Hearing peer", "clinician")
    return {"reported_child": child.id, "reported_visit": child.visits[0].id}


RULES = [
    Rule("GET /clinic/children/{reported_child}/report", "clinician"),
    Rule("GET /clinic/children/{reported_child}/tokens.csv", "clinician"),
    Rule("POST /api/clinic/children/{reported_child}/rescoring", "clinician"),
    Rule("POST /clinic/visits/{reported_visit}/report", "clinician"),
    Rule("GET /clinic/visits/{reported_visit}/recordings.zip", "clinician"),
    Rule("GET /clinic/reference", "clinician other_clinician"),
    Rule("POST /clinic/reference", "clinician", refusal=422),
    Rule("POST /api/clinic/reference/training", "clinician other_clinician"),
]
