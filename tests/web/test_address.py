import pytest

from webapp.web.address import public_url

LAN = "https://192.168.1.10:8000/"


@pytest.mark.parametrize(
    "host", ["127.0.0.1:8000", "127.8.0.1", "localhost", "a.LOCALHOST.", "[::1]:80", "0.0.0.0"]
)
def test_loopback_is_never_offered_to_others(app, host):
    with app.test_request_context(base_url=f"http://{host}"):
        assert public_url("/join") is None
        app.config["LAN_URL"] = LAN
        assert public_url("/join") == f"{LAN}join"


def test_otherwise_it_is_the_address_that_the_visitor_used(app):
    with app.test_request_context(base_url="https://tones.example.org"):
        assert public_url("/join?code=A") == "https://tones.example.org/join?code=A"


def test_the_page_has_a_code_only_when_others_can_come(app, client):
    alone = client.get("/connect").text
    app.config["LAN_URL"] = LAN
    shared = client.get("/connect").text
    assert ('class="qr"' in alone, "serve --lan" in alone) == (False, True)
    assert all(text in shared for text in ('class="qr"', LAN.rstrip("/"), "Show Details"))
