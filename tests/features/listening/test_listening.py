"""The listening rounds."""

from collections import Counter


def test_listening_rounds_are_balanced_and_truthful(client):
    def tones(question):
        return [syllable["tone"] for syllable in question["prompt"]["target"]["syllables"]]

    which = client.get("/api/listening/tones").json["questions"]
    assert Counter(question["answer"] for question in which) == dict.fromkeys(range(4), 3)
    assert all(tones(question) == [question["answer"] + 1] for question in which)
    neutral = client.get("/api/listening/neutral").json["questions"]
    assert sum(question["answer"] for question in neutral) == 6
    assert all((tones(question)[1] != 5) == question["answer"] for question in neutral)
