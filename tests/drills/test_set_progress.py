"""A person's place and ticks in a set."""

from dataclasses import replace

import pytest

from webapp.accounts.tables import Person
from webapp.drills.set_progress import SetProgress, progress_in
from webapp.mandarin.sets import builtin_sets, four_tones
from webapp.storage.database import db

MA = four_tones("ma")


@pytest.fixture
def say(client, practise):
    """Say an item of a set, and have these tones heard. With none given, say it rightly."""

    def say_item(drill_set, at, *heard):
        heard = heard or [s.expected for s in drill_set.items[at].target().syllables]
        practise(client, "", *heard, prompt={"set": drill_set.id, "item": at})

    return say_item


@pytest.fixture
def progress(app, client):
    def of(drill_set):
        person_id = client.me()["id"]
        with app.app_context():
            return progress_in(db.session.get_one(Person, person_id), drill_set)

    return of


def test_the_latest_settled_verdict_stands_and_the_place_is_the_next_unsaid(say, progress):
    for at, heard in [(1, 2), (1, 4), (1, 2), (0, 0), (2, None), (1, None)]:
        say(MA, at, heard)
    assert progress(MA) == SetProgress(4, {0: "faulty", 1: "correct", 2: "unsure"}, place=3)
    assert progress(four_tones("ba")) == SetProgress(4, {})
    say(MA, 3, 1)
    assert (progress(MA).done, progress(MA).correct, progress(MA).missed) == (True, 1, [0, 3])


def test_after_the_last_item_comes_the_first_that_was_passed_over(say, progress):
    for at in (0, 3):
        say(MA, at)
    assert (progress(MA).place, progress(MA).done) == (1, False)


def test_a_tick_follows_its_word_when_a_list_is_edited(say, progress):
    for at in (0, 3):
        say(MA, at)
    assert progress(replace(MA, items=list(MA.items[1:]))).ticks == {2: "correct"}
    assert progress(replace(MA, items=[])) == SetProgress(0, {})


def test_one_speakers_part_finishes_a_dialogue(say, progress):
    dialogue = builtin_sets()["dialogue-meeting"]
    for at in (1, 3, 5):
        say(dialogue, at)
        assert progress(dialogue).done == (at == 5)
