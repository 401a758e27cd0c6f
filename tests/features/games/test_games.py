"""Rounds, tasks and the home link, over HTTP."""

import re
from datetime import date

import pytest
from sqlalchemy import func, select, update

from tests.support.harness import silence, vowel
from tests.support.playing import voice_for
from tests.support.visitor import words
from webapp.accounts.tables import Person
from webapp.features.classroom import roster
from webapp.features.clinic.tables import Access, Child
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
        made = self.clinician.post(f"/games/children/{child or self.child}/link")
        return re.search(r'/games/home/([\w-]+)"', made.text)[1]

    def withdraw_link(self):
        self.clinician.post(f"{self.page}/link/withdraw")

    def withdraw_consent(self):
        with self.app.app_context():
            db.session.execute(update(Child).values(consent_on=None))
            db.session.commit()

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
    assert following["voice"]["centre_st"] == pytest.approx(20.7, abs=0.2)  # 330 Hz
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
    "end", [Clinic.link, Clinic.withdraw_link, Clinic.withdraw_consent, Clinic.delete]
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
    play(second, task=task)
    assert "Student 01 Rounds: 0 of 3 Student 02 Rounds: 1 of 3" in words(teacher.get(page))
    teacher.post(page, data={"remove": task})
    lobby = second.get("/games").text
    assert task not in lobby
    assert 'aria-label="Stickers: 1"' in lobby
