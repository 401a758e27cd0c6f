"""The streaming protocol and its limits, against a real server."""

import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from urllib.request import urlopen

import pytest
from simple_websocket import Client, ConnectionClosed
from simple_websocket import ConnectionError as HandshakeError

from tests.support.harness import (
    TONETRACE,
    AttemptSocket,
    in_a_room,
    new_attempt,
    running_server,
    silence,
    vowel,
)
from tests.support.remote import Remote
from webapp.server.sockets import SOCKETS_FOR_USER
from webapp.server.websocket_limits import BURST_MESSAGES, MAX_MESSAGE_BYTES

CHUNK = bytes(3200)


@pytest.fixture
def connection(server):
    with closing(AttemptSocket(server.url)) as client:
        yield client


def server_command(runner, **config):
    script = f"""
from webapp.server import runners
from webapp.app import create_app
from webapp.commands.serve import _usable
port = _usable(0)
runners.{runner}(
    port, lambda: create_app({config}), lambda _: print(f"http://127.0.0.1:{{port}}/", flush=True)
)
"""
    return [sys.executable, "-c", script]


def assert_works(client):
    attempt = new_attempt()
    assert client.ask("start", attempt) == {}
    replies = client.stream(in_a_room(vowel(0.4, 200)))
    assert replies[-1]["finished"]
    assert pytest.approx(200, abs=3) in [hz for reply in replies for hz in reply["f0_hz"]]
    assert client.ask("finish")["id"] == attempt["id"]


def assert_hung_up(client):
    with pytest.raises(ConnectionClosed):  # noqa: PT012 (replies may come first)
        while client.wire.receive(timeout=15):
            pass


def test_a_streamed_word_is_traced_stopped_and_judged(connection, clip):
    assert connection.ask("start", new_attempt()) == {}
    replies = connection.stream(in_a_room(clip("ma2"), before_s=5))
    assert replies[-1]["finished"]
    outcome = connection.ask("finish")
    [syllable] = outcome["syllables"]
    assert (syllable["heard"], syllable["verdict"]) == (2, "correct")
    start_s = outcome["offset_s"] + syllable["start"]
    assert start_s == pytest.approx(replies[-1]["speech_start_s"], abs=0.2)


@pytest.mark.parametrize(
    "message",
    [
        ("start",),
        ("start", "ma1"),
        ("start", new_attempt("xong1")),
        ("audio", 0, "text"),
        ("audio", 0, b"odd"),
        ("audio", 0, CHUNK + bytes(2)),
        ("audio", 1600, CHUNK),
        ("audio", None, CHUNK),
        ("finish", 1, 2),
    ],
    ids=range(9),
)
def test_a_bad_event_ends_only_that_attempt(connection, message):
    connection.ask("start", new_attempt())
    assert connection.ask(*message)["error"]
    assert connection.ask("finish")["error"]
    assert_works(connection)


def test_an_attempt_with_no_audio_is_unscorable(connection):
    connection.ask("start", new_attempt())
    assert connection.ask("finish")["status"] == "unscorable"


def test_cancelling_drops_the_audio(connection):
    connection.ask("start", new_attempt())
    connection.stream(silence(0.5))
    assert connection.ask("cancel") == {}
    assert connection.ask("finish")["error"]


def test_audio_past_thirty_seconds_is_refused(connection):
    connection.ask("start", new_attempt())
    replies = [connection.ask("audio", at * 1600, CHUNK) for at in range(301)]
    assert replies[299]["finished"]
    assert "30 seconds" in replies[300]["error"]


@pytest.mark.parametrize(
    "messages",
    [
        [""],
        ["hello"],
        ['459999-/attempts,["audio"]'],
        ["42/attempts,[[["],
        [b"attached to nothing"],
        [bytes(MAX_MESSAGE_BYTES + 1)],
        ['42/attempts,["unknown"]'] * 3 * BURST_MESSAGES,
    ],
    ids=["empty", "foreign", "attachments", "garbled", "stray", "large", "flood"],
)
def test_abuse_costs_only_its_sender(server, connection, messages):
    with closing(AttemptSocket(server.url)) as sender:
        with suppress(ConnectionClosed, OSError):
            for message in messages:
                sender.wire.send(message)
        assert_hung_up(sender)
    assert_works(connection)


def test_a_users_sockets_are_counted_across_their_browsers(server):
    laptop, phone, other = (Remote(server.url) for _ in range(3))
    laptop.register("Many Tabs")
    phone.sign_in("Many Tabs")
    other.get("/guide")
    with ExitStack() as held:
        for _ in range(SOCKETS_FOR_USER):
            held.enter_context(laptop.socket())
        with pytest.raises(HandshakeError, match="503"):
            phone.socket()
        assert phone.upload(new_attempt()).ok
        assert other.say(new_attempt())["status"]


def test_another_sites_page_cannot_connect(server):
    address = f"{server.url.replace('http', 'ws')}socket.io/?EIO=4&transport=websocket"
    with pytest.raises(HandshakeError, match="400"):
        Client.connect(address, headers={"Origin": "https://elsewhere.test"})


def test_a_full_server_still_serves_pages_and_frees_idle_sockets():
    with running_server(server_command("run_gunicorn", MAX_SOCKETS=2, SOCKET_IDLE_S=2)) as small:
        idlers = [AttemptSocket(small.url), AttemptSocket(small.url)]
        with pytest.raises(HandshakeError, match="503"):
            AttemptSocket(small.url)
        with urlopen(f"{small.url}guide") as page:
            assert page.status == 200
        for idler in idlers:
            assert_hung_up(idler)
        urlopen(f"{small.url}api/readings?text=ma2").close()
        with closing(AttemptSocket(small.url)) as newcomer:
            assert_works(newcomer)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_with_a_socket_open_is_clean(stop):
    with running_server(stderr=subprocess.PIPE) as own, closing(AttemptSocket(own.url)):
        own.send_signal(stop)
        assert own.wait() == 0
        assert own.stderr.read() == ""


def test_the_server_for_windows_streams_too():
    with (
        running_server(server_command("run_werkzeug")) as windows,
        closing(AttemptSocket(windows.url)) as client,
    ):
        assert_works(client)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        run = subprocess.run([TONETRACE, "serve", "--port", port], capture_output=True, text=True)
    assert run.returncode == 1
    assert f"Cannot use port {port}" in run.stderr
