import pytest

from webapp.server.logs import redacted


@pytest.mark.parametrize(
    "line",
    [
        "https://tones.example.org is not an accepted origin.",
        "Cannot receive from redis... retrying in 2 secs",
        "Error 111 connecting to 10.0.0.2:6379. Connection refused.",
        "(sqlite3.IntegrityError) UNIQUE constraint failed: people.username",
        "[Errno 28] No space left on device",
        "can't start new thread",
    ],
)
def test_a_cause_is_kept_whole(line):
    assert redacted(line) == line


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Error handling request GET /link/abc?name=Mei", "Error handling request GET …"),
        ('invalid literal for int(): "Mei O\'Neil"', "invalid literal for int(): …"),
        ("No route to redis://:hidden@cache", "No route to redis://…@cache"),
        ("Refused https://school.example/link/abc", "Refused https://school.example…"),
        ("Invalid request from ip=192.0.2.7 twice", "Invalid request from ip=… twice"),
        ("192.0.2.7 - - [04/Jan/2027 18:59:28] Request timed out", "… Request timed out"),
        ("Unknown token PFoFDn8g1Wf6ktatosLTmxWEe6dQ-x_2", "Unknown token …"),
        ("No such person 欧阳娜娜 or mei@school.example", "No such person … or …"),
        ("duplicate key\nDETAIL: Key (username)=(mei) exists", "duplicate key"),
        ("Nobody is called tom key here", "Nobody is called … here"),
        (f"Too long: '{'Mei Lin ' * 99}'", "Too long: …"),
    ],
)
def test_names_and_secrets_are_left_out(line, kept):
    assert redacted(line, ["Tom Key"]) == kept
