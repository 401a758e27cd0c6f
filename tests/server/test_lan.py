"""`tonetrace serve --lan`, in network namespaces: nothing here listens on a real network."""

import json
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import IPv4Address
from pathlib import Path

import pytest

from tests.support.harness import TONETRACE, running_server
from tests.support.services import program
from webapp.server import lan

TEACHER, STUDENT = "192.168.77.1", "192.168.77.2"
ON_WINDOWS = (
    "from webapp.commands import serve; serve.run_gunicorn = serve.run_werkzeug; serve.serve()"
)
# It opens a connection that says nothing and one that distrusts the certificate, as browsers do.
PHONE = """
import json, socket, ssl, sys
import pytest, requests
from tests.support.harness import new_attempt
from tests.support.remote import Remote
url, certificate = sys.argv[1:]
silent = socket.create_connection(url.split("/")[2].split(":"))
with pytest.raises(requests.exceptions.SSLError):
    Remote(url).health()
student = Remote(url, verify=certificate).register("Student 01")
page = student.get("/connect").text
outcome = student.say(new_attempt(), ssl_context=ssl.create_default_context(cafile=certificate))
cookies = [cookie.secure for cookie in student.cookies]
print(json.dumps([outcome["status"], cookies, page]))
"""


@contextmanager
def namespace(*unshare):
    """Yield the process that holds a new one open, with `.enter` to put before a command."""
    command = [*unshare, "sh", "-c", "ip link set lo up && echo && exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this machine allows no network namespaces")
        holder.enter = ["nsenter", f"--target={holder.pid}", "--user", "--net"]
        holder.enter.append("--preserve-credentials")
        yield holder


@pytest.fixture
def laptop():
    program("ip")
    with namespace(program("unshare"), "--map-root-user", "--net") as holder:
        yield holder


@pytest.fixture
def phone(laptop):
    """On one network with the laptop, which also has a container's interface."""
    with namespace(*laptop.enter, "unshare", "--net") as holder:
        for side, step in [
            (laptop, "link add docker0 type veth peer name inside"),
            (laptop, "address add 172.17.0.1/16 dev docker0"),
            (laptop, f"link add wlan0 type veth peer name wlan1 netns {holder.pid}"),
            (laptop, f"address add {TEACHER}/24 dev wlan0"),
            (holder, f"address add {STUDENT}/24 dev wlan1"),
            *((laptop, f"link set {name} up") for name in ("docker0", "inside", "wlan0")),
            (holder, "link set wlan1 up"),
        ]:
            subprocess.run([*side.enter, "ip", *step.split()], check=True)
        yield holder


@pytest.mark.parametrize(
    "serve",
    [[TONETRACE, "serve"], [sys.executable, "-c", ON_WINDOWS]],
    ids=["gunicorn", "werkzeug"],
)
def test_a_phone_on_the_network_streams_a_word(laptop, phone, serve):
    with running_server([*laptop.enter, *serve, "--lan"], stderr=subprocess.PIPE) as site:
        assert site.url == f"https://{TEACHER}:8000/"
        certificate = site.data / lan.FOLDER / f"{TEACHER}.pem"
        command = [*phone.enter, sys.executable, "-c", PHONE, site.url, certificate]
        status, secure, page = json.loads(
            subprocess.check_output(command, cwd=Path(__file__).parents[2])
        )
        site.terminate()
        printed, log = site.stdout.read(), site.stderr.read()
    assert (status, secure) == ("scored", [True])
    assert site.url.rstrip("/") in page
    assert "▀" in printed
    assert f"{site.url}connect" in printed
    assert log == f"Using {TEACHER}. For another network, give --host one of: 172.17.0.1\n"


def test_with_no_network_it_says_so(laptop):
    command = [*laptop.enter, TONETRACE, "serve", "--lan"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.returncode, "no private network" in run.stderr) == (1, True)


def test_a_certificate_is_private_and_kept_until_it_is_old_or_damaged(tmp_path, monkeypatch):
    def made(address=TEACHER):
        return lan.certificate_for(IPv4Address(address), tmp_path)

    first = made().read_bytes()
    assert made().stat().st_mode & 0o777 == 0o600
    assert made(STUDENT).read_bytes() != first == made().read_bytes()
    made().write_bytes(first[:-100])
    second = made().read_bytes()
    assert second not in (first, first[:-100])
    monkeypatch.setattr(lan, "RENEW_WITHIN", lan.LIFETIME + timedelta(days=1))
    assert made().read_bytes() != second
