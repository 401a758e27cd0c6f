"""Children's records, assessments, the token view and privacy, over HTTP."""

import re
import secrets
from collections import Counter
from datetime import date
from functools import partial
from io import BytesIO
from itertools import batched

import numpy as np
import pytest
from PIL import Image

from tests.support.clinic import DAY, MAN, RECORD, after_a_prompt, said
from tests.support.harness import silence, vowel, wav
from tests.support.visitor import PASSWORD
from webapp.accounts import links
from webapp.accounts.credentials import find_account
from webapp.audio import SAMPLE_RATE
from webapp.drills.tables import Attempt
from webapp.features.clinic import tokens
from webapp.features.clinic.spectrogram import Spectrogram
from webapp.features.clinic.tables import Access, Child, ListeningTrial, Visit, VisitToken
from webapp.storage.base import new_id
from webapp.storage.database import db

NO_CONSENT = {name: value for name, value in RECORD.items() if name != "consent"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"pseudonym": " "}, "Type a name"),
        ({"pseudonym": "child a"}, "already have"),
        ({"born": "03/21"}, "year and month"),
        ({"born": "2999-01"}, "year and month"),
        ({"implanted_on": "2020-01-01"}, "before the child was born"),
        ({"implanted_on": "2062-06-02"}, "in the future"),
        ({"implanted_on": "2023-02-30"}, "year, month and day"),
        ({"reference": "on"}, "normal hearing"),
        ({"consent_by": ""}, "who gave consent"),
        ({"consent_on": "2999-01-01"}, "in the future"),
        ({"device_notes": "x" * 1001}, "1000 characters"),
    ],
)
def test_a_bad_record_is_explained_and_the_form_kept(clinician, child, rows, fields, cause):
    form = RECORD | {"pseudonym": "Child B", "device_notes": "<typed>"} | fields
    response = clinician.post("/clinic/children/new", data=form)
    assert response.status_code == 422
    assert cause in response.text
    assert "&lt;typed&gt;" in response.text or "device_notes" in fields
    assert len(rows(Child)) == 1


def test_nothing_is_recorded_once_consent_is_withdrawn(clinician, child, rows):
    visit = clinician.start(child)
    listening = clinician.start(child, "listening")
    clinician.post(f"/clinic/children/{child}/edit", data=NO_CONSENT)
    refusals = [
        clinician.post(f"/clinic/children/{child}/visits", data={"protocol": "xu", "day": DAY}),
        clinician.record(visit, said("ma1")),
        clinician.import_file(child, new_id(), wav(said("ma1")), "ma1"),
        clinician.post(
            f"/api/clinic/visits/{listening}/trials/0", data={"choice": "left", "voice": "built-in"}
        ),
    ]
    assert all(each.status_code == 422 and "consent" in each.text for each in refusals)
    assert (len(rows(Visit)), rows(VisitToken)) == (2, [])
    assert "Consent withdrawn" in clinician.get(f"/clinic/children/{child}/log").text


def test_every_change_of_consent_is_logged(clinician, child, rows):
    for form in (NO_CONSENT, RECORD, RECORD | {"consent_by": "father"}, NO_CONSENT, NO_CONSENT):
        clinician.post(f"/clinic/children/{child}/edit", data=form)
    lines = sorted(rows(Access, action="consent"), key=lambda line: line.at)
    given, withdrawn = "Consent given", "Consent withdrawn"
    details = [given, withdrawn, given, "Who gave it, or when", withdrawn]
    assert [line.detail for line in lines] == details


def test_a_birth_cannot_move_past_a_visit(clinician, child):
    clinician.start(child, day="2022-01-05")
    response = clinician.post(f"/clinic/children/{child}/edit", data=RECORD | {"born": "2022-03"})
    assert "visit of 2022-01-05 would be before" in response.text


def test_an_old_slip_does_not_hold_up_a_withdrawal(app, clinician, child, rows):
    with app.app_context():
        db.session.get(Child, child).implanted_on = date(2062, 6, 2)
        db.session.commit()
    form = NO_CONSENT | {"implanted_on": "2062-06-02"}
    clinician.post(f"/clinic/children/{child}/edit", data=form)
    assert rows(Child, Child.consent_on) == [None]


def test_no_colleague_gets_two_children_of_one_name(account, clinician, child):
    account("Colleague").add_child(pseudonym="child a")
    page, colleague = f"/clinic/children/{child}", {"username": "Colleague"}
    assert "Colleague already has" in clinician.post(f"{page}/clinicians", data=colleague).text
    clinician.post(f"{page}/edit", data=RECORD | {"pseudonym": "Child B"})
    assert clinician.post(f"{page}/clinicians", data=colleague).status_code == 303
    assert "Colleague already has" in clinician.post(f"{page}/edit", data=RECORD).text


def test_an_administrator_keeps_records_of_their_own_alone(account, clinician, child):
    admin, other = account("Admin", "admin"), account("Second admin", "admin")
    own = admin.add_child(pseudonym="Child B")
    assert admin.get(f"/clinic/visits/{admin.start(own)}/session").status_code == 200
    assert admin.get("/classes").status_code == 200
    assert "Child A" not in admin.get("/clinic").text
    assert admin.get(f"/clinic/children/{child}").status_code == 404
    assert other.get(f"/clinic/children/{own}").status_code == 404
    assert other.post(f"/admin/people/{admin.me()['id']}/reset").status_code == 403


@pytest.mark.parametrize(("protocol", "each"), [("short", 4), ("pictures", 9), ("xu", 40)])
def test_a_protocol_is_balanced_and_shuffled(clinician, child, rows, protocol, each):
    visits = [rows(Visit, id=clinician.start(child, protocol))[0] for _ in range(2)]
    first, second = ([item["pinyin"] for item in visit.items] for visit in visits)
    assert first != second
    assert sorted(first) == sorted(second) == sorted(set(first))
    targets = [visits[0].item(at).target() for at in range(len(first))]
    passing = Counter(syllable.accepted for target in targets for syllable in target.syllables)
    assert passing == {frozenset({tone}): each for tone in (1, 2, 3, 4)}


def test_an_own_list_is_fixed_when_the_visit_starts(clinician, account, child, rows):
    made = clinician.post("/lists", data={"title": "Mine", "words": "猫\n东西 dōngxi"})
    list_id = re.search("[0-9a-f]{32}", made.location)[0]
    visit = clinician.start(child, "own", set=f"list-{list_id}")
    clinician.post(f"/lists/{list_id}/delete")
    assert {item["pinyin"] for item in rows(Visit, id=visit)[0].items} == {"mao1", "dong1 xi5"}
    assert clinician.get(f"/clinic/visits/{visit}/session").text.count("pictures/cat.svg") == 1


def test_a_take_gives_no_verdict_and_is_kept_once_apart_from_practice(clinician, child, rows):
    visit, id_ = clinician.start(child), secrets.token_hex(16)
    speech = said(rows(Visit)[0].items[0]["pinyin"])
    first, again = (clinician.record(visit, speech, id_=id_, elicitation="imitated") for _ in "12")
    assert first.json == again.json
    assert first.json.keys() == {"id", "offset_s", "status", "reason", "kept"}
    assert (first.json["status"], first.json["reason"]) == ("withheld", None)
    [token] = rows(VisitToken)
    assert (token.status, token.elicitation, token.counted) == ("scored", "imitated", True)
    assert (rows(Attempt), clinician.me()["voice"]) == ([], None)


def test_a_redo_or_a_skip_sets_the_earlier_take_aside(app, clinician, child, rows):
    visit = clinician.start(child)
    first, second = (clinician.record(visit, said("ma1")).json["id"] for _ in "12")
    assert rows(VisitToken, VisitToken.id, replaced=False) == [second]
    clinician.post(f"/clinic/tokens/{first}", data={"edit": "include"})
    assert rows(VisitToken, VisitToken.id, replaced=False) == [first]
    clinician.record(visit, said("ma1"), item=1)
    for position in (1, 2):
        clinician.post(f"/api/clinic/visits/{visit}/items/{position}/skip")
    with app.app_context():
        resumed = db.session.get(Visit, visit)
        assert (resumed.reached, resumed.skipped) == (3, [1, 2])
    assert clinician.record(visit, said("ma1"), item=36).status_code == 422


def test_a_take_with_a_prompt_in_it_waits_for_the_clinician(clinician, child, rows):
    visit = clinician.start(child)
    pinyin = rows(Visit)[0].items[0]["pinyin"]
    outcome = clinician.record(visit, after_a_prompt(pinyin, pinyin)).json
    assert "adult" in outcome["reason"]
    assert rows(VisitToken)[0].measured == []
    page = clinician.get(f"/clinic/tokens/{outcome['id']}").text
    _, (start_s, end_s) = re.findall(r'hidden" name="start_s" value="(.*?)".*?value="(.*?)"', page)
    trim = {"edit": "trim", "start_s": start_s, "end_s": end_s}
    clinician.post(f"/clinic/tokens/{outcome['id']}", data=trim)
    [syllable] = rows(VisitToken)[0].measured
    assert np.nanmedian(syllable.f0_hz) > 180
    assert float(start_s) < syllable.start_s < syllable.end_s < float(end_s)


def test_a_man_alone_among_a_childs_words_is_queried(clinician, child, rows):
    visit = clinician.start(child)
    words = [item["pinyin"] for item in rows(Visit)[0].items]
    for item in range(5):
        assert clinician.record(visit, said(words[item]), item).json["reason"] is None
    assert "adult" in clinician.record(visit, said(words[5], MAN), 5).json["reason"]
    assert clinician.get(f"/clinic/visits/{visit}").text.count("Unusual pitch") == 1


def test_a_high_tone_after_a_run_of_low_ones_is_still_the_childs(clinician, child, rows):
    visit = clinician.start(child)
    words = [item["pinyin"] for item in rows(Visit)[0].items]
    low, high = ([at for at, word in enumerate(words) if word[-1] == tone] for tone in "31")
    for item in [*low[:5], high[0]]:
        assert clinician.record(visit, said(words[item]), item).json["reason"] is None


def test_a_silent_take_and_a_redo_leave_the_word_to_say(clinician, child, rows):
    visit = clinician.start(child, "short")
    words = [item["pinyin"] for item in rows(Visit)[0].items]
    outcome = clinician.record(visit, silence(1)).json
    assert ("silent" in outcome["reason"], outcome["kept"]) == (True, False)
    assert rows(Visit, Visit.reached) == [0]
    for item in (0, 1):
        clinician.record(visit, said(words[item]), item)
    clinician.post(f"/api/clinic/visits/{visit}/items/0/redo")
    assert 'data-reached="0"' in clinician.get(f"/clinic/visits/{visit}/session").text
    assert "Skipped: 0. Still to say: 15." in clinician.get(f"/clinic/visits/{visit}").text
    clinician.record(visit, said(words[0]))
    assert rows(Visit, Visit.reached) == [2]


def test_an_import_with_prompts_scores_only_the_answer(clinician, child, imported, rows):
    [token] = rows(VisitToken, id=imported(after_a_prompt("ma4", "ma2"), "ma4", prompted="on"))
    assert (token.heard, token.verdicts) == ("2", "w")
    alone = clinician.import_file(
        child, token.visit_id, wav(said("ma4", MAN)), "ma4", 1, prompted=""
    )
    assert ("not a prompt" in alone.json["left_out"], len(rows(VisitToken))) == (True, 1)


def test_a_file_is_imported_once_and_a_bad_one_stops_nothing(clinician, child, rows, monkeypatch):
    send, word = partial(clinician.import_file, child, new_id()), wav(said("ma1"))
    assert "not audio" in send(b"text", "ma1").json["left_out"]
    assert rows(Visit) == []
    assert "silent" in send(wav(silence(1)), "ma1", 1).json["reason"]
    for _ in "12":
        assert send(word, "ma1", 2).json == {"reason": None}
    assert "already in the visit" in send(word, "ma1", 3).json["left_out"]
    assert sorted(rows(VisitToken, VisitToken.status)) == ["scored", "unscorable"]
    monkeypatch.setattr(tokens, "MAX_TOKENS", 2)
    assert "can hold 2" in send(wav(silence(2)), "ma1", 4).json["error"]
    clinician.post(f"/clinic/visits/{rows(Visit)[0].id}/delete")
    assert "has been deleted" in send(wav(silence(2)), "ma1", 5).json["error"]


def test_a_visit_takes_further_files_and_a_new_date(clinician, child, rows):
    visit = clinician.start(child, "short")
    assert 'data-first="16"' in clinician.get(f"/clinic/children/{child}/import?visit={visit}").text
    clinician.import_file(child, visit, wav(said("ma1")), "ma1", 16)
    edit = partial(clinician.post, f"/clinic/visits/{visit}/edit")
    assert "before the child was born" in edit(data={"day": "2020-01-01"}).text
    edit(data={"day": "2025-07-01", "note": "<Tired>"})
    page = clinician.get(f"/clinic/visits/{visit}").text
    assert "Scored: 1. Unscorable: 0. Skipped: 0. Still to say: 16." in page
    assert [(each.day, each.note) for each in rows(Visit)] == [(date(2025, 7, 1), "<Tired>")]


def test_edits_rescore_and_can_be_undone(clinician, imported, rows):
    page = f"/clinic/tokens/{imported(np.concatenate([silence(1), said('ma1')]), 'ma1')}"
    [first], flac = rows(VisitToken), rows(VisitToken, VisitToken.flac)
    [was] = first.measured
    clinician.post(page, data={"edit": "trim", "start_s": 1, "end_s": 99})
    clinician.post(page, data={"edit": "down", "start_s": 1.1, "end_s": first.length_s})
    [edited] = rows(VisitToken)
    [now] = edited.measured
    assert np.nanmedian(now.f0_hz) == pytest.approx(np.nanmedian(was.f0_hz) / 2, rel=0.02)
    assert now.start_s == pytest.approx(was.start_s, abs=0.05)
    assert edited.edited
    assert (edited.original, rows(VisitToken, VisitToken.flac)) == (first.original, flac)
    clinician.post(page, data={"edit": "undo"})
    assert (rows(VisitToken)[0].result, rows(VisitToken)[0].edited) == (first.result, False)


@pytest.mark.parametrize("times", [(0.3, 0.2), (-1, 0.5), ("nan", 1), (0, "nan"), (9, 10), ("", 1)])
def test_a_bad_stretch_changes_nothing(clinician, imported, rows, times):
    page = f"/clinic/tokens/{imported(said('ma1'), 'ma1')}"
    response = clinician.post(page, data={"edit": "trim", "start_s": times[0], "end_s": times[1]})
    assert (response.status_code, rows(VisitToken)[0].edited) == (422, False)


def test_the_spectrogram_parts_harmonics_where_the_pitch_is_drawn():
    figure = Spectrogram(0, 1)
    column = np.asarray(Image.open(BytesIO(figure.png(vowel(1, 300)))))[:, 380]

    def lightness(hz):
        return column[round(float(figure.y(hz)[:-1]) / 100 * len(column))]

    assert max(map(lightness, (300, 600, 900))) < 60 < 200 < min(map(lightness, (450, 750)))


@pytest.mark.parametrize("samples", [silence(1 / SAMPLE_RATE), silence(30)])
def test_the_token_view_shows_any_length(clinician, imported, samples):
    token = imported(samples, "ma1")
    assert "silent" in clinician.get(f"/clinic/tokens/{token}").text
    assert clinician.get(f"/api/clinic/tokens/{token}/spectrogram.png").status_code == 200


def test_the_listening_test_is_balanced_and_marked_by_side(clinician, child, rows):
    visit = clinician.start(child, "listening")
    trials = sorted(rows(ListeningTrial), key=lambda trial: trial.position)
    assert len({(trial.spoken, trial.other) for trial in trials}) == 36
    for round_ in batched(trials, 12, strict=True):
        assert len({(trial.spoken_tone, trial.other_tone) for trial in round_}) == 12
        assert sum(trial.spoken_first for trial in round_) == 6
    path, form = f"/api/clinic/visits/{visit}/trials", {"choice": "left", "voice": "built-in"}
    for trial in trials:
        assert clinician.post(f"{path}/{trial.position}", data=form).json == {}
    assert all(t.correct == (t.left_and_right[0] == t.spoken) for t in rows(ListeningTrial))
    assert "Right: 18 of 36" in clinician.get(f"/clinic/visits/{visit}").text
    clinician.post(f"{path}/0", data=form | {"choice": "skip"})
    assert " of 35" in clinician.get(f"/clinic/visits/{visit}").text

    for _ in "12":
        clinician.post(f"/clinic/visits/{visit}/listening?noise=1")
    assert Counter(rows(ListeningTrial, ListeningTrial.snr_db)) == {None: 36, 5: 36}
    quiet, again, noisy = (clinician.get(f"{path}/{at}").json for at in (0, 0, 36))
    assert (quiet, quiet["voice"]) == (again, "built-in")
    assert len(noisy["pcm"]) > 1.5 * len(quiet["pcm"])


def test_a_record_is_shared_and_never_left_without_a_clinician(account, clinician, child):
    colleague, page = account("Clinician 100%"), f"/clinic/children/{child}"
    account("Teacher", "teacher")
    leave = {"remove": clinician.me()["id"]}
    assert "needs a clinician" in clinician.post(f"{page}/clinicians", data=leave).text
    assert "only clinician" in clinician.post("/account/delete").text
    assert "No clinician" in clinician.post(f"{page}/clinicians", data={"username": "Teacher"}).text
    assert colleague.get(page).status_code == 404
    clinician.post(f"{page}/clinicians", data={"username": "clinician 100%"})
    assert colleague.get(page).status_code == 200
    colleague.post(f"{page}/clinicians", data=leave)
    assert clinician.get(page).status_code == 404
    clinician.post("/account/delete")
    log = colleague.get(f"{page}/log").text
    assert "+ Clinician 100%" in log
    assert "− Clinician A" in log


def test_a_clinicians_own_export_holds_nothing_of_a_child(clinician, imported):
    imported(said("ma1"), "ma1")
    exported = clinician.exported()
    assert not [name for name in exported if re.search("token|visit|children|flac", name)]
    assert "Child A" not in str(exported)


def test_looks_share_a_line_of_the_log_and_exports_do_not(clinician, child, imported, rows):
    imported(said("ma1"), "ma1")
    for _ in "12":
        clinician.get(f"/clinic/children/{child}")
        clinician.get(f"/clinic/children/{child}/tokens.csv")
    actions = Counter(rows(Access, Access.action, child_id=child, actor_name="Clinician A"))
    assert actions == {"create": 1, "consent": 1, "record": 1, "view": 1, "export": 2}


def test_an_administrator_cannot_reset_their_way_into_a_record(app, account, clinician, child):
    admin, learner = account("Admin", "admin"), account("Learner", "learner")
    person = f"/admin/people/{clinician.me()['id']}"
    assert admin.post(f"{person}/reset").status_code == 403
    admin.post(f"{person}/role", data={"role": "learner"})
    assert admin.post(f"{person}/reset").status_code == 403
    assert "only clinician" in admin.post(f"{person}/delete", data={"current": ""}).text
    admin.post(f"{person}/role", data={"role": "clinician"})

    promoted = f"/admin/people/{learner.me()['id']}"
    kept_link = re.search(r"/link/[\w-]+", admin.post(f"{promoted}/reset").text)[0]
    admin.post(f"{promoted}/role", data={"role": "clinician"})
    assert admin.get(kept_link).status_code == 422

    with app.app_context():
        from_the_server = links.reset_path(find_account("Clinician A"))
    clinician.post(f"/{from_the_server}", data={"password": PASSWORD})
    assert "password reset" in clinician.get(f"/clinic/children/{child}/log").text


@pytest.mark.sqlite
@pytest.mark.parametrize("whole", [True, False])
def test_a_deletion_leaves_no_audio_in_the_files(
    account, clinician, child, imported, rows, tmp_path, whole
):
    token = imported(said("ma1"), "ma1")
    clinician.post(f"/clinic/tokens/{token}", data={"edit": "trim", "start_s": 0, "end_s": 0.5})
    [flac], [visit] = rows(VisitToken, VisitToken.flac), rows(Visit, Visit.id)
    traces = [flac[at : at + 40] for at in range(200, len(flac) - 40, 500)] + [b"Child A"] * whole

    def found():
        stored = b"".join(path.read_bytes() for path in (tmp_path / "data").glob("*.sqlite3*"))
        return sum(trace in stored for trace in traces)

    clinician.post(f"/clinic/children/{child}/delete", data={"pseudonym": "Child B"})
    assert found() > len(traces) * 0.8
    path = f"children/{child}" if whole else f"visits/{visit}"
    clinician.post(f"/clinic/{path}/delete", data={"pseudonym": "Child A"})
    assert found() == 0
    log = account("Admin", "admin").get("/admin/access-log").text
    assert re.search(f"{child[:8]}.*Clinician A.*Deleted", log, re.DOTALL)
    assert "Child A" not in log


def test_hearing_age_turns_on_the_implants_anniversary():
    child = Child(implanted_on=date(2025, 1, 4))
    assert child.hearing_age_months(date(2027, 1, 4)) == 24
    assert 23.9 < child.hearing_age_months(date(2027, 1, 3)) < 24
    assert child.hearing_age_months(date(2025, 1, 3)) < 0
