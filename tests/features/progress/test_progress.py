"""Review, weak spots, drill sessions and the figures on the progress page."""

from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from flask import template_rendered

from tests.support.harness import silence
from tests.support.visitor import words as text_of
from webapp.accounts import tables
from webapp.drills.sessions import close_session, open_session, own_session
from webapp.drills.shares import Share
from webapp.drills.tables import Card
from webapp.features.progress import days
from webapp.mandarin.sets import builtin_sets
from webapp.storage.database import db

START = datetime(2027, 3, 1, 20, tzinfo=UTC)


@pytest.fixture
def on_day(monkeypatch):
    """Set the learner's calendar, in days from the start."""
    return lambda day: monkeypatch.setattr(tables, "now", lambda: START + timedelta(days=day))


def shown(client, path):
    """What the page's template was given."""
    contexts = []
    with template_rendered.connected_to(lambda _, template, context: contexts.append(context)):
        assert client.get(path).status_code == 200
    return contexts[0]


def round_of(client, path):
    """Start a round, and give its set id and its words."""
    [set_id] = parse_qs(urlsplit(client.post(path).location).query)["set"]
    size = client.get(f"/api/sets/{set_id}").json["size"]
    prompts = [client.get(f"/api/sets/{set_id}/{at}").json for at in range(size)]
    return set_id, [prompt["target"]["hanzi"] for prompt in prompts]


def intervals(client):
    return {
        card["hanzi"]: (
            date.fromisoformat(card["due_on"]) - date.fromisoformat(card["reviewed_on"])
        )
        for card in client.exported()["cards.json"]
    }


def test_a_word_said_right_comes_back_later_and_later_until_it_is_missed(client, practise, on_day):
    day, waits = 0, []
    for heard in (5, 5, 5, 1):
        on_day(day)
        practise(client, "妈妈", 1, heard)
        waits.append(intervals(client)["妈妈"].days)
        day += waits[-1]
    assert 1 < waits[0] < waits[1] < waits[2]
    assert waits[3] < waits[1]


def test_only_the_days_first_try_schedules_a_word(client, practise, on_day):
    on_day(0)
    for heard in (1, 5, 5):
        practise(client, "妈妈", 1, heard)
    practise(client, "爸爸", 4, 5)
    assert client.post("/review").location == "/today"
    on_day(1)
    assert shown(client, "/today")["due"] == 1
    set_id, words = round_of(client, "/review")
    assert "Not said yet: 1. Say the rest" in text_of(client.get(f"/done/{set_id}"))
    assert words == ["妈妈"]
    assert set_id in client.get("/").text
    practise(client, "", 1, 5, prompt={"set": set_id, "item": 0})
    assert shown(client, "/today")["due"] == 0
    assert "Review done Said rightly: 1 of 1. Nothing is" in text_of(client.get(f"/done/{set_id}"))
    assert "Review done" in text_of(client.get("/today"))
    assert client.get(f"/api/sets/{set_id}/0").json["target"]["hanzi"] == "妈妈"


def test_the_day_is_the_learners_own(client, practise, on_day):
    on_day(0)
    practise(client, "妈妈", 1, 5, utc_offset_min=8 * 60)
    assert list(shown(client, "/today")["daily"]) == [date(2027, 3, 2)]
    assert practise(client, "妈妈", 1, 5, utc_offset_min=10**9).status_code == 422


def test_an_unscorable_attempt_counts_for_nothing(client):
    assert client.say(silence(1)).json["status"] == "unscorable"
    today, progress = shown(client, "/today"), shown(client, "/progress")
    assert (today["streak"], today["next_due"], today["has_weak_spots"]) == (0, None, False)
    assert (progress["total"], len(progress["attempts"])) == (0, 1)


def test_an_unsure_attempt_is_neither_a_pass_nor_a_miss(client, practise):
    practise(client, "妈妈", 1, None)
    today, progress = shown(client, "/today"), shown(client, "/progress")
    assert (today["streak"], today["next_due"], today["has_weak_spots"]) == (1, None, False)
    assert (progress["total"], progress["trend"]) == (0, {})
    assert "Not sure, so not counted" in text_of(client.get("/progress"))

    practise(client, "妈妈", 1, 1)
    assert intervals(client) == {"妈妈": timedelta(days=1)}
    for _ in range(2):
        practise(client, "妈妈", 1, None)
    practise(client, "爸爸", None, 4)
    progress = shown(client, "/progress")
    assert list(progress["trend"].values()) == [Share(0, 2)]
    assert [progress["tones"][tone] for tone in (1, 4, 5)] == [Share(4, 4), Share(), Share(0, 2)]
    assert [progress["pairs"][first, 5] for first in (1, 4)] == [Share(0, 1), Share(0, 1)]
    assert round_of(client, "/weak-spots")[1] == ["爸爸", "妈妈"]


def test_a_latin_name_is_in_no_figure(client, practise):
    practise(client, "T恤", 1, 4)
    progress = shown(client, "/progress")
    assert [progress["tones"][1], progress["tones"][4]] == [Share(), Share(1, 1)]
    assert progress["pairs"][1, 4] == Share()


def test_a_word_is_one_weak_spot_and_one_review_however_it_is_typed(client, practise):
    for text in ("ma1 ma5", "媽媽", "妈妈。", "妈妈", "ma1 ma5"):
        practise(client, text, 1, 1)
    for text in ("他", "她"):
        practise(client, text, 4)
    assert round_of(client, "/weak-spots")[1][:3] == ["妈妈", "她", "他"]
    assert set(intervals(client)) == {"媽媽", "他", "她"}
    for text in ("媽媽", "ma1 ma5"):
        practise(client, text, 1, 5)
    assert round_of(client, "/weak-spots")[1][:2] == ["她", "他"]


def test_cards_stored_for_each_spelling_become_one(app, client, practise, on_day):
    on_day(0)
    practise(client, "妈妈", 1, 5)
    [card] = client.exported()["cards.json"]
    with app.app_context():
        dates = {"reviewed_on": START.date(), "due_on": START.date() + days.DAY}
        db.session.add_all(Card(**card | dates | {"hanzi": hanzi}) for hanzi in ("", "媽媽"))
        db.session.commit()
    practise(client, "妈妈", 1, 5)
    assert list(intervals(client).values()) == [timedelta(days=1)]


def test_a_guests_miss_reaches_the_accounts_reviews(app, client, practise, on_day):
    client.register("Mei")
    for day in (0, 3, 20):
        on_day(day)
        practise(client, "妈妈", 1, 5)
        practise(client, "爸爸", 4, 5)
    before = intervals(client)
    guest = app.test_client()
    practise(guest, "媽媽", 1, 1)
    practise(guest, "爸爸", 4, 5)
    guest.sign_in("Mei", bring="on")
    assert intervals(client) == before | {"妈妈": timedelta(days=1)}
    on_day(21)
    assert round_of(client, "/review")[1] == ["妈妈"]


def test_the_figures_are_what_was_said(client, practise):
    for word in [
        ("东西 dong1 xi5", 1, 1),
        ("妈妈", 1, 5),
        ("妈妈", 1, 0),
        ("你好", 2, 3),
        ("麻", 3),
    ]:
        practise(client, *word)
    page = shown(client, "/progress")
    pairs = {pair: share for pair, share in page["pairs"].items() if share.total}
    assert pairs == {(1, 5): Share(1, 3), (3, 3): Share(1, 1)}
    assert sorted(page["confusions"]) == [(2, 3, Share(1, 2)), (5, 1, Share(1, 3))]
    assert page["tones"][1] == Share(3, 3)
    assert list(page["trend"].values()) == [Share(2, 5)]


def test_listening_counts_in_the_day_and_has_figures_of_its_own(client):
    for drill, answer, chosen in [("tones", 1, 1), ("tones", 1, 2), ("neutral", 0, 0)]:
        client.post(f"/api/listening/{drill}", data={"answer": answer, "chosen": chosen})
    assert client.post("/api/listening/neutral", data={"answer": 0, "chosen": 2}).status_code == 400
    page = shown(client, "/progress")
    assert page["listening"] == {("tones", 1): Share(1, 2), ("neutral", 0): Share(1, 1)}
    assert (page["total"], page["streak"]) == (0, 1)
    assert "Words heard 3 Days practised 1 Days in a row 1" in text_of(client.get("/progress"))
    assert "Heard rightly today: 2 of 3." in text_of(client.get("/today"))


def test_listening_and_speaking_add_up_to_the_days_minutes(client, practise, monkeypatch):
    monkeypatch.setattr(days, "BREAK_S", -1)
    for _ in range(3):
        practise(client, "ma2", 2)
        assert shown(client, "/today")["minutes"] == 0
        client.post("/api/listening/tones", data={"answer": 0, "chosen": 0})
    assert shown(client, "/today")["minutes"] == 1


def test_weak_spots_are_unmended_words_then_others_of_the_weak_pair(client, practise):
    for word in [("爸爸", 4, 4), ("爸爸", 4, 5), ("爸爸", 4, 5), ("麻", 0), *[("牛奶", 2, 2)] * 4]:
        practise(client, *word)
    _, words = round_of(client, "/weak-spots")
    assert words[:2] == ["牛奶", "麻"]
    assert len(set(words)) == 6
    assert set(words[2:]) <= {item.hanzi for item in builtin_sets()["pair-2-3"].items}


def test_new_words_carry_on_and_lead_to_the_next_set(client, practise):
    for items, onward in (([3], ("four-tones", 4)), (range(20), ("tone-pairs", 0))):
        for item in items:
            practise(client, "", 4, prompt={"set": "four-tones", "item": item})
        drill_set, position = shown(client, "/today")["onward"]
        assert (drill_set.id, position) == onward


def test_a_withheld_verdict_shows_nowhere_until_the_session_closes(app, client, practise):
    client.sign_up("Mei")
    as_mei = {"headers": {"Cookie": f"tonetrace={client.get_cookie('tonetrace').value}"}}
    with app.test_request_context(**as_mei):
        words = builtin_sets()["four-tones"].items[:2]
        drill_session = open_session("test", "A test", words, withholds=True)
        db.session.commit()
    prompt = {"set": drill_session.set_id, "item": 0}
    outcome = practise(client, "", 4, prompt=prompt).json
    assert set(outcome) == {"id", "status", "offset_s", "profile"}
    assert client.exported()["attempts.json"] == client.exported()["cards.json"] == []
    assert shown(client, "/progress")["attempts"] == []
    assert app.test_client().get(f"/api/sets/{drill_session.set_id}/0").status_code == 422

    with app.test_request_context(**as_mei):
        close_session(own_session(drill_session.id))
        db.session.commit()
    assert shown(client, "/progress")["confusions"] == [(1, 4, Share(1, 1))]
    assert len(client.exported()["cards.json"]) == 1
    assert practise(client, "", 1, prompt=prompt).json["status"] == "scored"


@pytest.mark.parametrize(("ago", "length"), [([], 0), ([0, 1, 3], 2), ([1, 2], 2), ([2, 3], 0)])
def test_a_streak_survives_until_a_whole_day_is_missed(ago, length):
    today = START.date()
    assert days.streak({today - n * days.DAY: Share(1, 1) for n in ago}, today) == length


def test_a_long_trend_is_drawn_by_the_week():
    daily = {START.date() + n * days.DAY: Share(n % 2, 2) for n in range(365)}
    weeks, weekly = days.trend(daily)
    assert weekly
    assert len(weeks) == days.TREND_WEEKS
    assert weeks[date(2028, 2, 21)] == Share(4, 14)
