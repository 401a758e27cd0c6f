"""What the practice page asks the server for."""

import json

import pytest
from sqlalchemy import select

from webapp.drills.prompt import set_prompts
from webapp.drills.tables import Attempt, Card
from webapp.features.practice.build_up import steps
from webapp.mandarin.sets import builtin_sets
from webapp.storage.database import db


def test_typed_characters_show_the_meaning_of_each_reading(client):
    def meanings(text):
        prompts = client.get("/api/readings", query_string={"text": text}).json["prompts"]
        return {prompt["target"]["pinyin"]: prompt["meaning"] for prompt in prompts}

    assert meanings("東西") == {"dong1 xi5": "thing", "dong1 xi1": "east and west"}
    assert meanings("dong1 xi5") == {"dong1 xi5": ""}


def test_every_set_is_offered_and_opens(client):
    page = client.get("/").text
    for set_id, drill_set in builtin_sets().items():
        assert f'value="{set_id}"' in page
        size = len(drill_set.items)
        listed = client.get(f"/api/sets/{set_id}?item={size - 1}").json
        assert listed["first"] + len(listed["items"]) == listed["size"] == size
        last = client.get(f"/api/sets/{set_id}/{size - 1}").json
        assert last["target"]["phonetic"] == listed["items"][-1]["phonetic"]
        assert len(last["melody"]) == len(last["target"]["syllables"])


def test_a_character_with_several_readings_offers_each(client):
    prompts = client.get("/api/readings?text=行").json["prompts"]
    assert {"xíng", "háng"} <= {prompt["target"]["marked"] for prompt in prompts}
    assert [prompt["ref"]["reading"] for prompt in prompts] == list(range(len(prompts)))


@pytest.mark.parametrize(("text", "cause"), [("xong1", "xong"), ("ma1 " * 101, "too long")])
def test_bad_text_is_explained(client, text, cause):
    response = client.get("/api/readings", query_string={"text": text})
    assert response.status_code == 422
    assert cause in response.json["error"]


def ask(client, path, text, syllable):
    query = {"prompt": json.dumps({"text": text, "reading": 0}), "syllable": syllable}
    return client.get(f"/api/{path}", query_string=query)


def build_up(client, text, syllable):
    return ask(client, "build-up", text, syllable).json["prompts"]


def test_a_lone_particle_comes_in_its_carrier_word(client):
    prompts = client.get("/api/readings?text=的").json["prompts"]
    shown = [prompt["target"]["phonetic"] for prompt in prompts]
    assert shown[0] == "wǒ de"
    assert "dì" in shown


@pytest.mark.parametrize(
    ("text", "syllable", "other", "whole"),
    [
        ("他还书", 1, "hái", "tā hái shū"),
        ("我在哪儿", 2, "nǎ ér", "wǒ zài nǎ'ér"),
        ("一隻狗", 1, "zhi", "yī zhi gǒu"),
    ],
)
def test_a_character_offers_its_other_readings(client, text, syllable, other, whole):
    first = client.get("/api/readings", query_string={"text": text}).json["prompts"][0]
    readings = ask(client, "other-readings", text, syllable).json["readings"]
    refs = {reading["phonetic"]: reading["ref"] for reading in readings}
    assert first["target"]["syllables"][syllable]["phonetic"] not in refs
    [chosen] = client.get("/api/readings", query_string=refs[other]).json["prompts"]
    assert (chosen["target"]["characters"], chosen["target"]["phonetic"]) == (text, whole)


@pytest.mark.parametrize("path", ["other-readings", "build-up"])
@pytest.mark.parametrize("syllable", [-1, 2, "x"])
def test_a_syllable_that_is_not_there_is_refused(client, path, syllable):
    assert ask(client, path, "你好", syllable).status_code == 400


@pytest.mark.parametrize(
    ("text", "syllable", "expected"),
    [
        ("你的名字是什么", 2, ["míngzi", "shénme", "míngzi shì shénme"]),
        ("你的名字是什么", 1, ["nǐ de", "shénme", "míngzi shì shénme"]),
        ("ni3 de5 ming2zi5 shi4 shen2me5", 6, ["shénme", "míngzi shì shénme"]),
        ("我20岁，你呢？", 3, ["suì", "nǐ ne", "suì, nǐ ne", "èrshí suì, nǐ ne"]),
        ("我叫Tom Smith", 3, ["jiào Tom Smith"]),
        ("Tom很好", 0, ["Tom hěn", "hǎo"]),
        ("好吗", 1, []),
    ],
)
def test_a_phrase_is_built_up_from_its_end(client, text, syllable, expected):
    *parts, whole = build_up(client, text, syllable)
    assert [part["target"]["phonetic"] for part in parts] == expected
    assert whole["ref"] == {"text": text, "reading": 0}


def test_every_step_of_the_everyday_phrases_keeps_the_phrases_reading(app):
    phrases = [each for id_, each in builtin_sets().items() if id_.startswith("everyday")]
    with app.test_request_context():
        for drill_set in phrases:
            [whole] = set_prompts(drill_set, 0, 1)
            word, *endings = (step.target for step in steps(whole, 0))
            assert whole.target.pinyin.startswith(word.pinyin)
            assert all(whole.target.pinyin.endswith(ending.pinyin) for ending in endings)
            assert all(ending.syllables[0].tone != 5 for ending in endings)


def test_a_drilled_word_is_reviewed_but_a_stretch_of_a_phrase_is_not(app, client, practise):
    word, ending = build_up(client, "你的名字是什么", 2)[:2]
    for step in (word, ending):
        practise(client, step["ref"]["text"], 4, 4, prompt=step["ref"])
    with app.app_context():
        assert db.session.scalars(select(Attempt.counted)).all() == [True, True]
        assert db.session.scalars(select(Card.hanzi)).all() == ["名字"]
