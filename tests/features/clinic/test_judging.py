"""Judging by ear: who is blind to what, and when a judgement ends."""

import re

import numpy as np
import pytest

from tests.support.assessments import add_child, varied, visit
from tests.support.clinic import MAN, said
from tests.support.harness import silence
from tests.support.visitor import words
from webapp.accounts.credentials import find_account
from webapp.features.clinic.tables import Access, Rating, VisitToken


@pytest.fixture
def colleague(account):
    return account("Clinician B")


@pytest.fixture
def shared(app, clinician, colleague):
    """A visit of ma in each tone by turns, whose answers nobody has seen."""
    with app.app_context():
        made = visit(varied(12))
        add_child(map(find_account, ["Clinician A", "Clinician B"]), made, hidden=[made])
        return made


def test_each_rater_is_blind_to_the_machine_and_to_the_other(clinician, colleague, shared):
    token = shared.tokens[1].id
    pages = [f"/clinic/tokens/{token}", f"/clinic/visits/{shared.id}"]
    for bad in ("", "7", "12"):
        assert clinician.judge(token, bad).status_code == 422
    clinician.post(f"{pages[0]}/heard", data={"tone-0": "3"})
    assert all("2 · Correct" in clinician.get(page).text for page in pages)
    assert "too late" in clinician.judge(token, "2").text
    clinician.post(f"{pages[1]}/reveal")

    for page in [*pages, f"{pages[1]}/judge", f"{pages[1]}/family", "/clinic/agreement"]:
        assert not re.search("verdict|má|ma2|Clinician A", colleague.get(page).text), page
    assert "Left: 12." in colleague.get(f"{pages[1]}/judge").text
    assert "Clinician A" not in colleague.get(f"/clinic/children/{shared.child_id}/tokens.csv").text
    colleague.post(f"{pages[0]}/heard", data={"tone-0": "2"})
    assert "3 Clinician A 2 Clinician B" in words(colleague.get(pages[0]))


def test_a_slip_can_be_undone_until_an_answer_is_shown(clinician, shared, rows):
    token, undo = shared.tokens[0].id, {"undo": "", "run": ""}
    clinician.judge(token, "4")
    assert "Left: 11." in clinician.get(f"/clinic/visits/{shared.id}/judge").text
    assert "verdict" not in clinician.get(f"/clinic/visits/{shared.id}").text
    page = clinician.post(f"/clinic/tokens/{token}/heard", data=undo, follow_redirects=True)
    assert "Left: 12." in page.text
    clinician.judge(token, "1")
    clinician.post(f"/clinic/visits/{shared.id}/reveal")
    assert clinician.post(f"/clinic/tokens/{token}/heard", data=undo).status_code == 422
    assert [(r.heard, r.blind) for r in rows(Rating, token_id=token)] == [("1", True)]


def test_only_a_look_without_judging_is_logged_as_that(clinician, colleague, shared, rows):
    for token in shared.tokens:
        clinician.judge(token.id, "1")
    for rater in (clinician, colleague):
        rater.post(f"/clinic/visits/{shared.id}/reveal")
    assert rows(Access, Access.actor_name, action="reveal") == ["Clinician B"]
    assert colleague.judge(shared.tokens[0].id, "1").status_code == 422


def test_no_order_gives_the_hidden_targets_away(clinician, shared):
    by_chance = sorted(token.id for token in shared.tokens)
    page = clinician.get(f"/clinic/visits/{shared.id}").text
    assert re.findall(r"/clinic/tokens/(\w+)", page) == by_chance
    assert not re.search(r">\d+</td>", page)
    neighbours = re.findall(
        r'tokens/(\w+)">(?:Previous|Next)', clinician.get(f"/clinic/tokens/{by_chance[5]}").text
    )
    assert neighbours == [by_chance[4], by_chance[6]]


def test_a_judgement_made_while_recording_is_never_blind(clinician, shared, rows):
    token = shared.tokens[0].id
    clinician.post(f"/api/clinic/tokens/{token}/heard", data={"heard": "2"})
    clinician.judge(token, "1")
    assert [(r.heard, r.blind) for r in rows(Rating)] == [("1", False)]


def test_trimming_to_other_speech_voids_the_judgements(clinician, imported, rows):
    prompt = np.concatenate([said("ma2", MAN), silence(0.2)])
    token = imported(np.concatenate([prompt, said("ma4")]), "ma4", prompted="on")
    page, [was] = f"/clinic/tokens/{token}", rows(VisitToken)
    clinician.post(f"{page}/heard", data={"tone-0": "4"})
    clinician.post(page, data={"edit": "trim", "start_s": was.start_s + 0.05, "end_s": 99})
    assert rows(Rating, Rating.heard) == ["4"]
    clinician.post(page, data={"edit": "trim", "start_s": 0, "end_s": was.start_s})
    assert "verdict" not in clinician.get(page).text
    assert [(r.heard, r.blind, r.revealed) for r in rows(Rating)] == [("", False, False)]


def test_a_corrected_word_is_scored_again_and_keeps_its_judgement(clinician, imported, rows):
    token = imported(said("ma4"), "ma2")
    clinician.judge(token, "4")
    page = f"/clinic/tokens/{token}"
    assert clinician.post(page, data={"edit": "word", "word": "?"}).status_code == 422
    clinician.post(page, data={"edit": "word", "word": "骂"})
    [now] = rows(VisitToken)
    assert (now.pinyin, now.verdicts, now.clinician_heard) == ("ma4", "c", "4")
    clinician.post(page, data={"edit": "word", "word": "妈妈"})
    assert rows(VisitToken)[0].clinician_heard == ""


def test_a_blind_judgement_is_final_once_its_rater_corrects_the_word(clinician, shared, rows):
    judged, other = (token.id for token in shared.tokens[:2])
    clinician.judge(judged, "4")
    for token in (judged, other):
        clinician.post(f"/clinic/tokens/{token}", data={"edit": "word", "word": "ma3"})
    assert [clinician.judge(token, "3").status_code for token in (judged, other)] == [422, 303]
    found = {r.token_id: (r.heard, r.blind) for r in rows(Rating)}
    assert found == {judged: ("4", True), other: ("3", False)}


@pytest.mark.parametrize(
    "export", ["children/{0.child_id}/tokens.csv", "visits/{0.id}/recordings.zip"]
)
def test_nothing_judged_after_an_export_is_blind(clinician, colleague, shared, rows, export):
    before, after = (token.id for token in shared.tokens[:2])
    clinician.judge(before, "4")
    assert clinician.get(f"/clinic/{export.format(shared)}").data
    for rater in (clinician, colleague):
        rater.judge(before, "1")
        rater.judge(after, "2")
    assert {(r.rater_name, r.heard, r.blind) for r in rows(Rating) if r.heard} == {
        ("Clinician A", "4", True),
        ("Clinician A", "2", False),
        ("Clinician B", "1", True),
        ("Clinician B", "2", True),
    }
