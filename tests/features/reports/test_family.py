"""The page for the family, and the tones that games start from."""

from datetime import date

import pytest
from flask import g

from tests.support.assessments import rated, token, trials, unscorable, varied, visit
from tests.support.visitor import words
from webapp.accounts.credentials import find_account
from webapp.features.clinic.tables import Child
from webapp.features.reports.family import weak_tones
from webapp.storage.database import db

EARLIER = date(2026, 1, 10)


def heard_as(slips):
    """16 tokens that the machine passed, with these tones heard as others by ear."""
    return [rated(each, "A", slips.get(each.tones, each.tones)) for each in varied(16)]


def sheet(client, child):
    return words(client.get(f"/clinic/visits/{child.visits[-1].id}/family"))


def test_the_advice_follows_the_ear(app, clinician, add):
    child = add(visit(heard_as({"2": 3})))
    text = sheet(clinician, child)
    assert (
        "Tone 4, falling Clear in 4 of 4 words. To work on Tone 2, rising Clear in 0 of 4" in text
    )
    assert "鱼 yú 牛 niú 羊 yáng 门 mén 糖 táng 球 qiú From your clinician" in text
    assert "judged by a clinician’s ear" in text
    with app.test_request_context():
        g.visitor = find_account("Clinician")
        assert weak_tones(db.session.get(Child, child.id)) == [2]


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        (lambda: heard_as(dict.fromkeys("234", 1)), {}, "a clear step forward"),
        (lambda: heard_as({"2": 3, "3": 2}), {"2": 3}, "too soon to call that a change"),
        (lambda: heard_as({}), dict.fromkeys("234", 1), "lower than last time"),
        (lambda: varied(16, right=0), {}, "no earlier visit checked in the same way"),
    ],
)
def test_the_change_is_in_plain_words(clinician, add, before, after, sentence):
    assert sentence in sheet(clinician, add(visit(before(), EARLIER), visit(heard_as(after))))


def test_a_thin_visit_has_a_page_that_claims_little(clinician, add):
    for thin in (visit([unscorable(1)]), visit([token(2, 3)]), visit(listening=trials(30))):
        assert "too few words today" in sheet(clinician, add(thin))


def test_the_comment_is_kept_as_text_and_bounded(clinician, add):
    child = add(visit(varied(8)))
    page = f"/clinic/visits/{child.visits[0].id}/family"
    form = {"family_comment": "<b>Well\ndone", "family_signature": "Therapist A"}
    assert clinician.post(page, data=form | {"family_comment": "x" * 401}).status_code == 422
    shown = clinician.post(page, data=form, follow_redirects=True).text
    assert "<p>&lt;b&gt;Well done</p>" in shown
    assert 'signature">Therapist A' in shown
    assert "judged by a computer" in shown
