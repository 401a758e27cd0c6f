"""A child's report and its exports, and the reference group."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO, StringIO
from threading import Thread
from zipfile import ZipFile

import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call
from sqlalchemy import select

from tests.support.assessments import rated, speech_of, token, trials, unscorable, varied, visit
from tests.support.visitor import words
from webapp.accounts.credentials import find_account
from webapp.features.clinic.tables import Access, Rating, VisitToken
from webapp.features.clinic.tokens import new_token, samples_of
from webapp.features.reports import reference
from webapp.features.reports.tables import ReferenceGroup, ReferenceMember
from webapp.mandarin.drill import Item
from webapp.mandarin.pictures import balanced_words
from webapp.scoring.papers.xu import fit_network, recognised
from webapp.scoring.scorer import model_version
from webapp.scoring.voice import VoiceProfile
from webapp.server import background
from webapp.storage.database import db
from webapp.synthesis.simulation import spoken

pytestmark = pytest.mark.clinic

JANUARY, JUNE, OCTOBER = date(2026, 1, 10), date(2026, 6, 1), date(2026, 10, 1)


def report(client, child, **query):
    return words(client.get(f"/clinic/children/{child.id}/report", query_string=query))


def finish(client, path):
    """Do what the page's script does, and give the steps that were left after each request."""
    left = [client.post(f"/api/clinic/{path}").json["left"]]
    while left[-1]:
        left.append(client.post(f"/api/clinic/{path}").json["left"])
    return left


def said_by(voice):
    items = [Item(w.hanzi, w.hanzi, w.pinyin, w.meaning) for w in balanced_words()]
    tokens = [
        new_token(item, spoken(item.target(), voice=voice, seed=n), position=n, elicitation="named")
        for n, item in enumerate(items)
    ]
    return visit(tokens)


def heights(client, child):
    """How much of its chart's height each contour covers."""
    page = client.get(f"/clinic/children/{child.id}/report").text
    paths = re.findall(r'class="contour.*?" d="(.*?)"', page)
    return [np.ptp(np.array(re.findall(r"[\d.]+", d), float)[1::2]) / 142 for d in paths]


def test_a_monotone_voice_that_marks_tones_by_length_scores_near_chance(clinician, add):
    child = add(said_by(VoiceProfile(18, 0.01)))
    speech = speech_of(child.visits[0].tokens)
    assert speech.accuracy.total >= 32
    assert speech.accuracy.rate < 0.35
    assert speech.space.hit_rate < 0.35
    text = report(clinician, child)
    assert "not clearly above chance" in text
    assert "The voice is nearly flat" in text
    assert "marked by length instead of pitch" in text
    assert np.median(heights(clinician, child)) < 0.03
    assert "用时长而不是音高" in report(clinician, child, language="zh_Hans")


def test_the_same_voice_with_its_pitch_scores_well(clinician, add):
    child = add(said_by(VoiceProfile(18, 10)))
    speech = speech_of(child.visits[0].tokens)
    assert speech.accuracy.rate > 0.7
    assert speech.space.hit_rate > 0.8
    text = report(clinician, child)
    assert "That is above chance" in text
    assert "flat." not in text
    assert "marked by length" not in text
    assert np.median(heights(clinician, child)) > 0.15


def test_only_scored_and_counted_tokens_make_the_figures(clinician, add):
    left_out = [token(1, excluded=True), token(1, replaced=True), token(5), unscorable(3)]
    flat = token(2, verdict="faulty", elicitation="imitated")
    text = report(clinician, add(visit([*varied(8, right=6), flat, *left_out])))
    assert "Correct tones, by machine: 6 of 9 (67%; 95% interval 35–88%)" in text
    assert "could not score: 1 of 11" in text
    assert "In tones 1, 2, 3 and 4 0, 0, 1, 0" in text
    assert "Named 75% 6/8 41–93% Imitated 0% 0/1" in text
    assert "has not been validated on children with cochlear implants" in text


@pytest.mark.parametrize(
    "tokens",
    [
        lambda: [],
        lambda: [unscorable(1)],
        lambda: [token(5)],
        lambda: [token(3, pitch_st=[np.nan] * 9)],
        lambda: [token(1, clinician_heard="1")],
        lambda: [token(4, 5, pitch_st=[0] * 9, clinician_heard="0") for _ in range(4)],
    ],
)
def test_a_thin_visit_still_has_a_report_and_exports(clinician, add, tokens):
    child = add(visit(tokens(), JUNE), visit(tokens(), JUNE))
    assert not re.search(r"\b(nan|inf|None)\b", report(clinician, child))
    assert clinician.get(f"/clinic/children/{child.id}/tokens.csv").status_code == 200
    assert clinician.get(f"/clinic/visits/{child.visits[0].id}/recordings.zip").data


@pytest.mark.parametrize(
    ("heard", "said", "finding"),
    [
        (32, 9, "hears tone differences better than by guessing, but does not yet show them"),
        (20, 9, "does not show that the child hears the difference"),
        (32, 30, "That is above guessing"),
    ],
)
def test_hearing_is_told_from_saying(clinician, add, heard, said, finding):
    next_week = visit(day=date(2026, 6, 8), listening=trials(heard))
    text = report(clinician, add(visit(varied(right=said)), next_week))
    assert finding in text
    assert f"Tones 2 and 3 {heard / 36:.0%} {heard}/36" in text


def test_the_commonest_confusion_is_named(clinician, add):
    errors = [token(2, 3), token(2, 3), token(2, 3), token(4, 1), token(4, 1)]
    text = report(clinician, add(visit([*varied(8), *errors])))
    assert "confusion, by machine: Tone 2 heard as Tone 3, 3 of 5. Add" in text


def test_an_old_listening_test_is_not_set_beside_a_visit(clinician, add):
    child = add(visit(day=JANUARY, listening=trials(30)), visit(varied()))
    assert "Listening in quiet: " not in report(clinician, child)
    assert "Listening in quiet: 30 of 36" in report(clinician, child, visit=child.visits[0].id)


def test_change_is_told_from_chance(clinician, add):
    imitated = varied(right=24, elicitation="imitated")
    visits = visit(varied(right=9), JANUARY), visit(varied(right=14)), visit(imitated, OCTOBER)
    text = report(clinician, add(*visits))
    assert "Jun 1, 2026: +14 percentage points (−7 to +34). That is within chance. Jun" in text
    assert "+42 percentage points (+19 to +59). That is more than chance would explain. The" in text
    assert "Jun 1, 2026 24.0 months – 39% 14/36" in text


def test_the_ear_leads_where_tokens_were_judged(clinician, add):
    tokens = [rated(each, "A", 5 - int(each.tones)) for each in varied(8)]
    sighted = rated(unscorable(1), "A", 1, blind=False)
    text = report(clinician, add(visit([*tokens, sighted, token(2)])))
    assert "Correct tones, by ear: 1 of 9 (11%" in text
    assert "By machine: 9 of 9 (100%" in text
    assert "not blind, as the clinician knew the word: 1 of 9." in text
    assert "only in the machine’s figure: 1." in text
    assert "Tone 2 0% 0/2 0–66% 100% 3/3" in text


def test_a_blind_judgement_sets_aside_one_that_was_not(clinician, add):
    judged = rated(rated(token(2), "A", 2, blind=False), "B", 3)
    text = report(clinician, add(visit([judged])))
    assert "by ear: 0 of 1" in text
    assert "A (not blind) and B 0% 0/1" in text


def test_the_ear_and_the_machine_never_share_a_trend(clinician, add):
    def judged(right):
        return [rated(each, "A", each.tones if n < right else 0) for n, each in enumerate(varied())]

    child = add(visit(judged(9), JANUARY), visit(varied(right=18)), visit(judged(27), OCTOBER))
    text = report(clinician, child)
    assert "Change since Jan 10, 2026, by ear: +50 percentage" in text
    assert "Change since Jun 1, 2026, by machine: +50 percentage" in text
    middle = report(clinician, child, visit=child.visits[1].id)
    assert re.findall("Change since [^:]*: [^ ]*", middle) == [
        "Change since Jan 10, 2026, by machine: −50"
    ]


def test_listening_in_noise_is_reported_apart(clinician, add):
    text = report(clinician, add(visit(varied(4), listening=trials(32) + trials(20, snr_db=5))))
    assert "Listening in quiet: 32 of 36" in text
    assert "Listening in noise: 20 of 36" in text


def test_agreement_is_pooled_over_a_clinicians_own_children(clinician, colleague, add):
    def judged(count, second, **columns):
        tokens = varied(count, **columns)
        return visit([rated(rated(t, "A", t.tones), "B", second or t.tones) for t in tokens])

    unseen = judged(4, 1)
    add(judged(8, None), unseen, hidden=[unseen])
    add(judged(4, 1), pseudonym="Child B")
    add(judged(4, None), pseudonym="Peer", reference=True)
    add(judged(20, 1), names=["Colleague"])
    withdrawn = add(judged(4, 1), pseudonym="Withdrawn")
    form = {"pseudonym": "Withdrawn", "born": "2022-03"}
    assert clinician.post(f"/clinic/children/{withdrawn.id}/edit", data=form).status_code == 303
    text = words(clinician.get("/clinic/agreement"))
    assert "until you have seen their answers: 4." in text
    assert re.search("hearing loss Children 2 Syllables 12 .* A and B 75% 9/12 47–91% 0.67", text)
    assert "normal hearing Children 1 Syllables 4" in text

    add(judged(2, None, model_version="older"), pseudonym="Child C")
    assert "scored again" in words(clinician.get("/clinic/agreement"))
    assert finish(clinician, "agreement/rescoring") == [0]


def test_an_interval_that_just_misses_zero_shows_it(clinician, add):
    child = add(visit(varied(right=9), JANUARY), visit(varied(right=17)))
    assert re.search(r"\(\+0\.\d+ to \+42\)\. That is more than", report(clinician, child))


def test_a_new_model_scores_every_visit_again_first(clinician, add, rows):
    old = varied(24, model_version="older", clinician_heard="2")
    child = add(visit(old, JANUARY), visit(varied(4)))
    assert "Correct tones" not in report(clinician, child)
    assert finish(clinician, f"children/{child.id}/rescoring") == [4, 0]
    assert model_version() in report(clinician, child)
    again = rows(select(VisitToken).filter_by(visit_id=child.visits[0].id))
    assert all(each.result != each.original and each.clinician_heard == "2" for each in again)


def test_no_answer_is_shown_before_the_clinician_chooses(clinician, add, rows):
    judged, waiting = visit(varied(right=9), JANUARY), visit(varied(right=31))
    child = add(judged, waiting, hidden=[waiting])
    assert "Listen first?" in report(clinician, child)
    earlier = report(clinician, child, visit=judged.id)
    assert "31/36" not in earlier
    assert "Jun 1, 2026 is left out" in earlier
    for visit_id in (judged.id, waiting.id):
        page = clinician.get(f"/clinic/children/{child.id}/report?visit={visit_id}").text
        assert page.count('data-confirm="The download names') == 1
    table = read_csv(clinician.get(f"/clinic/children/{child.id}/tokens.csv").data)
    assert {(r["status"], r["machine_heard"], r["verdict"]) for r in table[36:]} == {
        ("withheld", "", "")
    }
    with ZipFile(
        BytesIO(clinician.get(f"/clinic/visits/{waiting.id}/recordings.zip").data)
    ) as zip_:
        assert b"correct" not in zip_.read("001_ma1.TextGrid")
    assert sum(rows(select(Rating.revealed))) == 36

    assert "31 of 36" in words(
        clinician.post(f"/clinic/visits/{waiting.id}/report", follow_redirects=True)
    )
    assert sum(rows(select(Rating.revealed))) == 72


def test_another_childs_visit_is_not_found(clinician, add):
    child, other = add(visit(varied(4))), add(visit(varied(4)), pseudonym="Child B")
    address = f"/clinic/children/{child.id}/report?visit={other.visits[0].id}"
    assert clinician.get(address).status_code == 404


def read_csv(data):
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"))))


def test_praat_opens_the_export(clinician, add, rows, tmp_path):
    item = Item("气球", "氣球", "qi4 qiu2", "")
    samples = spoken(item.target())
    word = new_token(item, samples, position=0, elicitation="imitated")
    rated(word, "Rater A", "40")
    child = add(visit([word, unscorable(1), token(2, excluded=True)]), pseudonym='=小明 "A"')
    response = clinician.get(f"/clinic/visits/{child.visits[0].id}/recordings.zip")
    ZipFile(BytesIO(response.data)).extractall(tmp_path)

    table = read_csv((tmp_path / "tokens.csv").read_bytes())
    assert [row["status"] for row in table] == ["scored", "scored", "unscorable", "excluded"]
    assert [row["judgements"] for row in table] == ["Rater A=4", "Rater A=0", "", ""]
    assert table[0]["child"] == '\'=小明 "A"'
    for row in table:
        sound = parselmouth.Sound(str(tmp_path / row["file"]))
        grid = parselmouth.read(str((tmp_path / row["file"]).with_suffix(".TextGrid")))
        assert grid.xmax == pytest.approx(sound.xmax)
        assert call(grid, "Get label of interval", 2, 1) == row["status"]

    sound = parselmouth.Sound(str(tmp_path / "001_qi4qiu2.wav"))
    grid = parselmouth.read(str(tmp_path / "001_qi4qiu2.TextGrid"))
    assert np.array_equal(sound.values[0], samples_of(word))
    assert call(grid, "Get label of interval", 1, 1).startswith("气球 ")
    for row, judgement in zip(table[:2], "40", strict=True):
        middle_s = float(row["end_s"]) - float(row["rime_s"]) / 2
        labels = [
            call(grid, "Get label of interval", n, call(grid, "Get interval at time", n, middle_s))
            for n in (3, 4, 5, 6)
        ]
        machine = f"{row['machine_heard']} {row['verdict']}"
        assert labels == [row["pinyin"], row["tone"], machine, judgement]
        ours_hz = (float(row["f0_5_hz"]) + float(row["f0_6_hz"])) / 2
        assert sound.to_pitch().get_value_at_time(middle_s) == pytest.approx(ours_hz, rel=0.06)
    assert rows(select(Access.detail).filter_by(action="export")) == ["WAV, TextGrids and CSV"]


@pytest.fixture
def retraining(monkeypatch):
    """Holds back the training that follows a request, until it is called."""
    held = []

    class Held(Thread):
        def start(self):
            held.append(self)

    monkeypatch.setattr(background, "Thread", Held)

    def run():
        for thread in held:
            Thread.start(thread)
            thread.join()

    return run


@pytest.fixture
def peers(add, clinician, colleague, retraining):
    """Four reference children, the first of them shared, and a trained group."""
    children = [
        add(
            visit(varied(12, seed=number)),
            pseudonym=f"Peer {number}",
            reference=True,
            names=["Clinician", "Colleague"][: 1 if number else 2],
        )
        for number in range(4)
    ]
    clinician.post("/clinic/reference")
    assert finish(clinician, "reference/training") == [4, 3, 2, 1, 0]
    return children


def test_each_child_is_scored_by_a_network_that_never_heard_them(clinician, add, monkeypatch):
    """One child has tones 2 and 4 the wrong way round, which only training on them could teach."""
    shapes = {1: (3, 3, 3), 2: (5, 1, -4), 3: (-2, -5, -3), 4: (-2, -1, 4)}
    earlier = visit(varied(12), JANUARY)
    odd = add(earlier, visit(varied(60, shapes=shapes)), pseudonym="Odd", reference=True)
    for number in range(2):
        add(visit(varied(12, seed=number)), pseudonym=f"Peer {number}", reference=True)
    sizes = []

    def fit(inputs, *rest):
        sizes.append(len(inputs))
        return fit_network(inputs, *rest)

    monkeypatch.setattr(reference, "fit_network", fit)
    clinician.post("/clinic/reference")
    finish(clinician, "reference/training")
    assert sorted(sizes) == [24, 72, 72, 84]
    text = report(clinician, odd)
    assert int(re.search(r"This child: (\d+) of 60", text)[1]) <= 30
    assert "This child is in the group" in text
    assert not re.search(r"This child: \d+ of", report(clinician, odd, visit=earlier.id))


def test_a_child_is_shown_against_the_group(clinician, add, peers, rows):
    (group,) = rows(select(ReferenceGroup))
    hidden, output = (np.array(group.weights[name]) for name in ("hidden", "output"))
    child = add(visit(varied(right=20)))
    speech = speech_of(child.visits[0].tokens)
    units = 1 / (1 + np.exp(-speech.xu_inputs @ hidden[:, :-1].T - hidden[:, -1]))
    heard = recognised(units @ output[:, :-1].T + output[:, -1])
    hits = sum(said.tone == tone for said, tone in zip(speech.said, heard, strict=True))
    assert 15 <= hits <= 24
    assert sum(group.hits.values()) >= 36

    text = report(clinician, child)
    assert f"This child: {hits} of 36" in text
    assert "Children 4 Syllables 48" in text
    assert f"Leave-one-child-out accuracy {sum(group.hits.values()) / 48:.0%}" in text
    assert "Peer" not in text


def edit(client, child, *kept):
    form = {"pseudonym": child.pseudonym, "born": "2022-03", "consent_on": "2025-01-01"}
    form |= {"consent_by": "mother"} | dict.fromkeys(kept, "on")
    return client.post(f"/clinic/children/{child.id}/edit", data=form)


LEAVING = {
    "deleted": lambda client, child: client.post(
        f"/clinic/children/{child.id}/delete", data={"pseudonym": child.pseudonym}
    ),
    "visit deleted": lambda client, child: client.post(
        f"/clinic/visits/{child.visits[0].id}/delete"
    ),
    "unmarked": lambda client, child: edit(client, child, "consent"),
    "consent withdrawn": lambda client, child: edit(client, child, "reference"),
}


@pytest.mark.parametrize("leave", LEAVING.values(), ids=LEAVING)
def test_a_child_who_leaves_is_forgotten(clinician, colleague, peers, rows, retraining, leave):
    (before,) = rows(select(ReferenceGroup))
    assert leave(colleague, peers[0]).status_code == 303
    (group,) = rows(select(ReferenceGroup))
    assert (group.size, group.hits, group.weights) == (3, {}, None)
    assert peers[0].visits[0].id not in rows(select(ReferenceMember.visit_id))
    assert "Training the network on the group’s 3 children" in report(clinician, peers[1])
    retraining()  # With no further request from anyone.
    (group,) = rows(select(ReferenceGroup))
    assert group.fits_left == 0
    assert group.weights != before.weights

    leave(clinician, peers[1])
    assert not rows(select(ReferenceGroup))
    assert not rows(select(ReferenceMember))


@pytest.mark.sqlite
def test_the_old_weights_leave_the_file(clinician, peers, rows, tmp_path):
    (weights,) = rows(select(ReferenceGroup.weights))

    def on_disk():
        files = (tmp_path / "data").glob("*.sqlite3*")
        return any(str(weights["hidden"][0][0]).encode() in path.read_bytes() for path in files)

    assert on_disk()
    LEAVING["deleted"](clinician, peers[0])
    assert not on_disk()


def test_a_fit_is_dropped_if_a_child_leaves_during_it(
    clinician, colleague, peers, rows, monkeypatch
):
    clinician.post("/clinic/reference")
    for _ in peers:
        clinician.post("/api/clinic/reference/training")

    def fit(*arguments):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(LEAVING["deleted"], colleague, peers[0]).result()
        return fit_network(*arguments)

    monkeypatch.setattr(reference, "fit_network", fit)
    assert clinician.post("/api/clinic/reference/training").json == {"left": 4}
    assert rows(select(ReferenceGroup.weights)) == [None]


def test_a_group_is_its_clinicians_alone(app, clinician, colleague, peers, rows):
    page = words(colleague.get("/clinic/reference"))
    assert "Peer 0" in page
    assert "Peer 1" not in page
    assert "You have no reference group" in report(colleague, peers[0])
    assert colleague.post("/clinic/reference").status_code == 422
    assert not any(data for name, data in clinician.exported().items() if "reference" in name)

    with app.app_context():
        shared = db.session.merge(peers[0])
        shared.clinicians.remove(find_account("Clinician"))
        db.session.commit()
    assert "Peer 0" not in words(clinician.get("/clinic/reference"))
    assert [(group.size, group.weights) for group in rows(select(ReferenceGroup))] == [(3, None)]
