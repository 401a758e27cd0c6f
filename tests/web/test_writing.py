"""The visitor's choice of writing."""

import pytest


@pytest.mark.parametrize(
    ("text", "traditional"),
    [("头发", "頭髮"), ("发 fa1", "發"), ("我的头发，好吗", "我的頭髮，好嗎")],
)
def test_traditional_characters_follow_the_reading(client, text, traditional):
    client.post("/settings", data={"characters": "traditional", "phonetic": "nonsense"})
    target = client.get("/api/readings", query_string={"text": text}).json["prompts"][0]["target"]
    assert (target["characters"], target["phonetic"]) == (traditional, target["marked"])
