"""Rounds, tasks and the home link, over HTTP."""

import re
from datetime import date

import pytest
from flask import render_template
from sqlalchemy import func, select, update

from tests.support.clinic import RECORD
from tests.support.harness import in_a_room, silence, vowel
from tests.support.history import result_of
from tests.support.playing import voice_for
from tests.support.visitor import words
from webapp.accounts.tables import Person, digest
from webapp.features.classroom import roster
from webapp.features.classroom.given_games import games_of
from webapp.features.classroom.tables import Classroom
from webapp.features.clinic.tables import Access, Child
from webapp.features.games import assigning, history, judging, turns
from webapp.features.games.players import Player
from webapp.features.games.tables import HomeLink, Turn
from webapp.storage.database import db
from webapp.storage.schema import all_tables
from webapp.storage.tables import Deletion

TASK = {"level": "tones", "tone": ["2", "4"], "rounds": "3"}


def deal(client, **form):
    return client.post("/api/games/rounds", data=form)


def turn(client, step, samples=None, **fields):
    samples = voice_for(step) if samples is None else samples
    return client.say(samples, prompt=step["ref"], **fields)


def play(client, **form):
    return [turn(client, step).json for step in deal(client, **form).json["steps"]]


def rows(app):
    with app.app_context():
        tables = all_tables().tables.items()
        counts = {
            name: db.session.scalar(select(func.count()).select_from(t)) for name, t in tables
        }
    return {name: count for name, count in counts.items() if count}


class Clinic:
    def __init__(self, app):
        self.app, self.clinician = app, app.test_client().sign_up("Clinician", "clinician")
        app.config["LAN_URL"] = "https://clinic.test"
        self.child = self.add("Child A")
        self.page = f"/games/children/{self.child}"

    def add(self, pseudonym):
        with self.app.app_context():
            child = Child(pseudonym=pseudonym, born_on=date(2021, 3, 1), consent_on=date.today())
            child.clinicians = [db.session.scalar(select(Person).filter_by(role="clinician"))]
            db.session.add(child)
            db.session.commit()
            return child.id

    def link(self, child=None):
        made = self.clinician.post(
            f"/games/children/{child or self.child}/link", follow_redirects=True
        )
        return re.search(r'/games/home/([\w-]+)"', made.text)[1]

    def withdraw_link(self):
        self.clinician.post(f"{self.page}/link/withdraw")

    def withdraw_consent(self):
        self.clinician.post(f"/clinic/children/{self.child}/edit", data=RECORD | {"consent": []})

    def withdraw_consent_and_give_it_again(self):
        self.withdraw_consent()
        saved = self.clinician.post(f"/clinic/children/{self.child}/edit", data=RECORD)
        assert saved.status_code == 303

    def family_link(self):
        with self.app.test_request_context():
            child = db.session.get(Child, self.child)
            return render_template("games/family_link.html", child=child)

    def delete(self):
        self.clinician.post(f"/clinic/children/{self.child}/delete", data={"pseudonym": "Child A"})


@pytest.fixture
def clinic(app):
    return Clinic(app)


def test_a_good_round_earns_a_sticker_and_the_next_level(client):
    rewards = play(client)
    assert [reward["stars"] for reward in rewards] == [3] * 5
    assert [reward["sticker"] for reward in rewards] == [False] * 2 + ["unicorn"] * 3
    following = deal(client).json
    assert following["level"] == "tones"
    assert following["voice"]["centre_st"] == pytest.approx(21, abs=0.7)  # About 340 Hz.
    assert 'aria-label="Stickers: 1"' in client.get("/games").text


def test_a_monotone_round_earns_the_sticker_too_and_stays_at_its_level(client):
    steps = deal(client).json["steps"]
    rewards = [turn(client, step, voice_for(steps[0])).json for step in steps]
    assert [reward["stars"] for reward in rewards] == [3, 1, 1, 1, 1]
    assert rewards[-1]["sticker"] == "unicorn"
    assert deal(client).json["level"] == "pitch"


def test_a_missed_tone_does_not_open_the_next_round(client):
    for step in deal(client, level="sets").json["steps"]:
        turn(client, step, voice_for(step, [4]))
    for _ in range(5):
        assert deal(client, level="tones").json["steps"][0]["cards"][0]["tones"] == [4]


def test_a_parent_taking_a_turn_does_not_move_the_range(client):
    for samples in None, None, vowel(0.8, 120):
        turn(client, deal(client, level="pitch").json["steps"][0], samples)
    assert deal(client, level="tones").json["voice"]["centre_st"] == pytest.approx(20.7, abs=0.2)


@pytest.mark.parametrize("opening_hz", [None, 120, 220], ids=["skipped", "father", "mother"])
@pytest.mark.parametrize("with_glides", [True, False])
def test_high_and_low_are_the_childs_whoever_opens_the_round(client, opening_hz, with_glides):
    hold, up, down, high, low = deal(client).json["steps"]
    for _ in range(2 if opening_hz else 0):
        turn(client, hold, in_a_room(vowel(0.8, opening_hz), after_s=0.4))
    for step in (up, down) if with_glides else ():
        turn(client, step)
    tries = [(high, low), (high, high), (low, high), (low, low)]
    stars = [turn(client, asked, voice_for(sung)).json["stars"] for asked, sung in tries]
    assert stars == [1, 3, 1, 3]


def test_a_tile_does_not_rewrite_the_automatic_level(client):
    for step in deal(client, level="sets").json["steps"]:
        turn(client, step, voice_for(step, [4]))
    assert deal(client).json["level"] == "pitch"
    play(client, level="sets")
    play(client, level="pitch")
    assert deal(client).json["level"] == "sets"


def test_unsure_rounds_earn_stickers_and_move_neither_the_level_nor_the_weak_tones(
    app, client, monkeypatch
):
    play(client)
    monkeypatch.setattr(judging, "score", lambda _, target, **__: result_of(target, [None]))
    for _ in range(3):
        *_, last = (turn(client, s, vowel(0.2)).json for s in deal(client).json["steps"][:4])
        assert (last["stars"], last["settled"], bool(last["sticker"])) == (2, False, True)
        assert deal(client).json["level"] == "tones"
    with app.app_context():
        player = Player(person_id=db.session.scalar(select(Person.id)))
        assert history.needs(player, [1, 2, 3, 4]) == dict.fromkeys([1, 2, 3, 4], 0.5)


def test_pitch_play_is_sung_in_any_range_that_is_asked_for(client):
    sung = [client.get(f"/api/games/sounds/up?centre_st={st}").json for st in (5, 19, 999, "x")]
    assert len({each["pcm"] for each in sung}) == 3
    assert client.get("/api/games/sounds/sideways").status_code == 404


def test_silence_is_not_kept_and_a_turn_sent_twice_is_kept_once(app, client):
    step = deal(client).json["steps"][0]
    assert turn(client, step, silence(1)).json["stars"] == 0
    assert [turn(client, step, id="a" * 32).json["stars"] for _ in range(2)] == [3, 3]
    assert rows(app)["game_turns"] == 1


def test_play_keeps_no_audio_and_touches_neither_practice_nor_assessment(app, clinic, client):
    home, before = clinic.link(), rows(app)
    play(client, home=home, level="sets")
    play(clinic.clinician, level="sets")
    assert rows(app) == before | {"game_rounds": 2, "game_turns": 8}
    assert clinic.clinician.me()["voice"] is None


def test_a_guests_stickers_follow_them_into_an_account(client):
    play(client)
    client.register("Parent")
    assert 'aria-label="Stickers: 1"' in client.get("/games").text
    assert len(client.exported()["game_turns.json"]) == 5


@pytest.mark.parametrize("ref", [{"step": 5}, {"step": -1}, {"step": "0"}, {"round": "0"}])
def test_a_turn_at_no_step_is_refused(client, ref):
    step = deal(client).json["steps"][0]
    assert turn(client, step | {"ref": step["ref"] | ref}).status_code == 422


@pytest.mark.parametrize("form", [{"level": "boss"}, {"utc_offset_min": 9999}, {"task": "0"}])
def test_a_bad_request_for_a_round_stores_nothing(app, client, form):
    before = rows(app)
    assert deal(client, **form).status_code in (400, 422)
    assert rows(app) == before


def test_the_home_link_opens_that_childs_games_alone(clinic, client):
    clinic.clinician.post(clinic.page, data=TASK)
    home, other = clinic.link(), clinic.link(clinic.add("Child B"))
    page = client.get(f"/games/home/{home}")
    assert "Single tones · Tones: 2, 4" in words(page)
    assert not re.search(f"Child A|{clinic.child}", page.text)

    task = re.search(r'"task": "(\w+)"', page.text)[1]
    steps = deal(client, home=home, task=task).json["steps"]
    assert {step["cards"][0]["tones"][0] for step in steps} == {2, 4}
    assert deal(client, home=other, task=task).status_code == 422
    borrowed = steps[0] | {"ref": steps[0]["ref"] | {"home": other}}
    assert turn(client, borrowed).status_code == 422


@pytest.mark.parametrize(
    "end",
    [
        Clinic.link,
        Clinic.withdraw_link,
        Clinic.withdraw_consent,
        Clinic.withdraw_consent_and_give_it_again,
        Clinic.delete,
    ],
)
def test_a_link_that_has_ended_stops_a_game_under_way(app, clinic, client, end):
    home = clinic.link()
    step = deal(client, home=home).json["steps"][0]
    end(clinic)
    for refused in turn(client, step), deal(client, home=home), client.get(f"/games/home/{home}"):
        assert "This link no longer works" in refused.text
    assert "game_turns" not in rows(app)


def test_without_consent_not_even_the_clinician_can_start_a_game(clinic):
    clinic.withdraw_consent()
    clinician = clinic.clinician
    for refused in deal(clinician, child=clinic.child), clinician.post(f"{clinic.page}/link"):
        assert refused.status_code == 422
        assert "consent" in refused.text


def test_a_link_is_logged_and_a_restore_cannot_revive_it(app, clinic):
    clinic.link()
    with app.app_context():
        link_id = db.session.scalar(select(HomeLink.id))
    clinic.withdraw_link()
    with app.app_context():
        assert db.session.scalar(select(Deletion.row_id)) == link_id
        logged = db.session.scalars(select(Access.detail).order_by(Access.at)).all()
    assert logged == ["", "Made a home link", "Withdrew the home link"]


def test_the_familys_sheet_shows_the_same_link_each_time(app, clinic):
    assert "Add a home link" in clinic.family_link()
    token = clinic.link()
    assert token in clinic.clinician.get(clinic.page).text
    assert "<svg" in clinic.family_link() == clinic.family_link()
    app.config["LAN_URL"] = None
    for page in clinic.family_link(), clinic.clinician.get(clinic.page).text:
        assert "Only this computer" in page
        assert 'class="qr"' not in page


def test_making_a_link_leads_back_to_a_page_of_this_site_only(clinic):
    for came_from, back in ("http://localhost/sheet?a=1",) * 2, ("http://else.test/", clinic.page):
        made = clinic.clinician.post(f"{clinic.page}/link", headers={"Referer": came_from})
        assert made.location == back


def test_a_link_with_a_random_token_works_but_is_not_shown(app, clinic, client):
    clinic.link()
    with app.app_context():
        db.session.execute(update(HomeLink).values(token_digest=digest("older")))
        db.session.commit()
    assert client.get("/games/home/older").status_code == 200
    assert "cannot be shown again" in clinic.clinician.get(clinic.page).text


@pytest.mark.parametrize(("weak", "ticked"), [([3, 2], "23"), ([], "1234")])
def test_giving_a_game_starts_from_the_weak_tones(clinic, monkeypatch, weak, ticked):
    monkeypatch.setattr(assigning, "weak_tones", lambda _child: weak)
    page = clinic.clinician.get(clinic.page).text
    assert re.findall(r'name="tone" value="(\d)" checked', page) == list(ticked)


def test_a_round_counts_for_each_game_that_it_fits_and_again_goes_on(clinic, client, monkeypatch):
    monkeypatch.setattr(turns, "judge_word", lambda *_: judging.Reward(1))
    for level, tones, aim in (
        ("words", "1", 1),
        ("tones", "3", 1),
        ("tones", "2", 1),
        ("tones", "24", 2),
    ):
        clinic.clinician.post(
            clinic.page, data={"level": level, "tone": list(tones), "rounds": aim}
        )
    home, seen = clinic.link(), []
    choice = {"level": "tones"}
    for _ in range(4):
        dealt = deal(client, home=home, **choice).json
        seen.append((dealt["level"], {step["cards"][0]["tones"][0] for step in dealt["steps"]}))
        for step in dealt["steps"][:3]:
            turn(client, step, vowel(0.2))
        choice = {"task": dealt["task"], "again": 1} if dealt["task"] else choice | {"again": 1}
    assert seen == [("tones", {2, 4}), ("tones", {2, 4}), ("tones", {3}), ("words", {1})]
    counts = re.findall(r"Rounds: (\d) of", words(clinic.clinician.get(clinic.page)))
    assert counts == ["2", "2", "1", "1"]
    assert deal(client, home=home, **choice).json["level"] == "words"


def test_the_clinician_sees_how_much_was_played_and_where(app, clinic, client):
    play(client, home=clinic.link())
    turn(clinic.clinician, deal(clinic.clinician, child=clinic.child).json["steps"][0])
    with app.app_context():
        db.session.execute(update(Turn).values(seconds=12))
        db.session.commit()
    shown = words(clinic.clinician.get(clinic.page))
    assert "At home 1 5 1.0" in shown
    assert "In the clinic 0 1 0.2" in shown
    record = clinic.clinician.get(f"/clinic/children/{clinic.child}")
    assert "Rounds played: 1. Days: 1," in words(record)


def test_deleting_the_child_deletes_their_play(app, clinic, client):
    clinic.clinician.post(clinic.page, data=TASK)
    play(client, home=clinic.link())
    clinic.delete()
    assert not rows(app).keys() & {"game_tasks", "game_rounds", "game_turns", "home_links"}


@pytest.mark.parametrize(
    ("form", "cause"),
    [({"tone": []}, "at least one tone"), ({"rounds": "101"}, "1 to 100 rounds")],
)
def test_a_bad_task_is_explained_and_the_form_is_kept(clinic, form, cause):
    refused = clinic.clinician.post(clinic.page, data=TASK | form)
    assert cause in refused.text
    assert 'selected value="tones"' in refused.text


def test_a_teacher_gives_games_to_the_class_or_one_student(app):
    teacher = app.test_client().sign_up("Teacher", "teacher")
    first, second = (app.test_client().sign_up(name) for name in ("first", "second"))
    with app.test_request_context():
        people = {person.name: person for person in db.session.scalars(select(Person))}
        classroom = roster.create_class(people["Teacher"], "Class 1", "UTC")
        chosen = roster.join(classroom, "Student 01", people["first"]).id
        roster.join(classroom, "Student 02", people["second"])
        db.session.commit()
        page = f"/games/classes/{classroom.id}"
    teacher.post(page, data=TASK | {"level": "words", "student": chosen})
    teacher.post(page, data=TASK | {"level": "pitch"})
    assert "Words · Tones" in words(first.get("/today"))
    assert "Words · Tones" not in words(second.get("/today"))

    task = re.search(r'"task": "(\w+)"', second.get("/games").text)[1]
    play(second, level="pitch")  # From the tile that looks like it.
    assert "Student 01 Rounds: 0 of 3 Student 02 Rounds: 1 of 3" in words(teacher.get(page))
    with app.test_request_context():
        for_one, for_all = games_of(db.session.scalar(select(Classroom)))
    assert (for_one.title, for_one.rounds) == ("Words · Tones: 2, 4", {chosen: 0})
    assert (for_all.title, for_all.aim, sorted(for_all.rounds.values())) == (
        "High and low",
        3,
        [0, 1],
    )
    teacher.post(page, data={"remove": task})
    lobby = second.get("/games").text
    assert task not in lobby
    assert 'aria-label="Stickers: 1"' in lobby
