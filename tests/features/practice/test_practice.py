"""What the practice page asks the server for."""

import pytest

from webapp.mandarin.sets import builtin_sets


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


@pytest.mark.parametrize(("text", "cause"), [("xong1", "xong"), ("ma1 " * 100, "too long")])
def test_bad_text_is_explained(client, text, cause):
    response = client.get("/api/readings", query_string={"text": text})
    assert response.status_code == 422
    assert cause in response.json["error"]
