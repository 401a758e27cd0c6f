"""The visitor's choice of writing."""

import pytest


@pytest.mark.parametrize(
    ("text", "traditional"),
    [("头发", "頭髮"), ("发 fa1", "發"), ("我的头发，好吗", "我的頭髮，好嗎")],
)
def test_traditional_characters_follow_the_reading(client, text, traditional):
    client.post("/settings", data={"characters": "traditional", "phonetic": "nonsense"})
    target = written(client, text)
    assert (target["characters"], target["phonetic"]) == (traditional, target["grouped"])


def written(client, text):
    return client.get("/api/readings", query_string={"text": text}).json["prompts"][0]["target"]


@pytest.mark.parametrize("script", ["simplified", "traditional"])
@pytest.mark.parametrize("text", ["乾", "一隻狗", "颱風"])
def test_traditional_text_stays_as_typed(client, text, script):
    client.post("/settings", data={"characters": script})
    target = written(client, text)
    assert target["characters"] == text
    assert [syllable["characters"] for syllable in target["syllables"]] == list(text)


def test_each_syllable_and_word_is_found_among_the_characters(client):
    client.post("/settings", data={"characters": "traditional"})
    target = written(client, "我20岁，你在哪儿？")
    assert target["phonetic"] == "wǒ èrshí suì, nǐ zài nǎr"
    assert [s["place"] for s in target["syllables"]] == [0, None, None, 3, 5, 6, 7]
    assert " ".join(word["characters"] for word in target["words"]) == "我 二十 歲 你 在 哪兒"
    assert " ".join(word["phonetic"] for word in target["words"]) == "wǒ èrshí suì nǐ zài nǎr"
