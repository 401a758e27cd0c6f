"""The files in deploy/, with a real Caddy, and what a deployed server logs."""

import json
import os
import re
import shlex
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from limits import parse

from tests.support.harness import TONETRACE, new_attempt, running_server, silence
from tests.support.remote import Remote
from tests.support.services import Service, eventually, free_port, program
from webapp.accounts import allowance

DEPLOY = Path(__file__).parents[2] / "deploy"


@contextmanager
def running_caddy(upstream, home):
    """The file as it is shipped, on free ports of loopback, with its keys and log in `home`."""
    caddy, host = program("caddy"), "localhost"  # For which Caddy asks no outside authority.
    text = (DEPLOY / "Caddyfile.domain").read_text().replace("tones.example.org", host)
    (home / "Caddyfile").write_text(text.replace("127.0.0.1:8000", upstream.split("/")[2]))
    options = {"cwd": home, "env": {"HOME": str(home)}}
    config = json.loads(subprocess.check_output([caddy, "adapt"], **options))
    assert config["apps"]["pki"]["certificate_authorities"]["local"]["install_trust"] is False

    ports = {":80": free_port(), ":443": free_port()}
    config["admin"] = {"disabled": True}
    config["apps"]["http"] |= {"http_port": ports[":80"], "https_port": ports[":443"]}
    for server in config["apps"]["http"]["servers"].values():
        server["listen"] = [f"127.0.0.1:{ports[port]}" for port in server["listen"]]
    only_internal = {"automation": {"policies": [{"issuers": [{"module": "internal"}]}]}}
    config["apps"].setdefault("tls", only_internal)
    (home / "caddy.json").write_text(json.dumps(config))

    root = home / ".local/share/caddy/pki/authorities/local/root.crt"
    command = [caddy, "run", "--config", "caddy.json"]
    with (home / "log").open("w") as log, Service(command, ports[":443"], stderr=log, **options):
        secure = Remote(f"https://{host}:{ports[':443']}/", verify=str(root))
        eventually(secure.health, requests.ConnectionError)
        yield secure, Remote(f"http://{host}:{ports[':80']}/")


def test_a_word_is_streamed_through_caddy_which_logs_no_link(tmp_path):
    with running_server() as site, running_caddy(site.url, tmp_path) as (secure, plain):
        sent_on = plain.get("/guide", allow_redirects=False).headers["Location"]
        assert sent_on.startswith("https://")
        secure.register("Learner 01")
        assert [cookie.secure for cookie in secure.cookies] == [True]
        attempt, trust = new_attempt(), ssl.create_default_context(cafile=secure.verify)
        assert secure.say(attempt, ssl_context=trust)["id"] == attempt["id"]

        site.terminate()
        site.wait()
        assert secure.get("/link/unmistakable").status_code == 502
    log = (tmp_path / "log").read_text()
    assert "502" in log
    assert "unmistakable" not in log


def test_only_the_proxy_can_say_where_a_visitor_is(app, monkeypatch):
    monkeypatch.setattr(allowance, "GUESTS_FOR_ADDRESS", parse("1 per hour"))

    def status(peer, claimed):
        client = app.test_client()
        client.environ_base |= {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": claimed}
        return client.say(silence(0.1)).status_code

    claims = ["192.0.2.1", "192.0.2.2"]
    assert [status("127.0.0.1", claim) for claim in claims] == [200, 200]
    assert [status("192.0.2.9", claim) for claim in claims] == [200, 429]


def commands_of(unit, folder):
    """Have systemd check the units, with /var/lib in `folder`, and give what one of them runs."""
    for path in DEPLOY.glob("tonetrace*"):
        text = path.read_text().replace("/opt/tonetrace/bin/tonetrace", str(TONETRACE))
        (folder / path.name).write_text(text.replace("/var/lib", str(folder)))
    verify = [program("systemd-analyze"), "verify", *folder.glob("tonetrace*.*")]
    verified = subprocess.run(verify, capture_output=True, text=True)
    assert (verified.returncode, "tonetrace" in verified.stderr) == (0, False), verified.stderr
    return map(shlex.split, re.findall("^ExecStart=(.*)", (folder / unit).read_text(), re.M))


def test_the_nightly_backup_keeps_thirty_days(app, tmp_path):
    backups = tmp_path / "tonetrace-backups"
    backups.mkdir()
    for days in (29, 31):
        (old := backups / f"tonetrace-{days}").touch()
        os.utime(old, (time.time() - days * 86_400,) * 2)
    for command in commands_of("tonetrace-backup.service", tmp_path):
        subprocess.run(command, check=True)
    assert {path.suffix or path.name for path in backups.iterdir()} == {"tonetrace-29", ".sqlite3"}


def test_the_service_keeps_its_link_out_of_the_log(tmp_path):
    [command] = commands_of("tonetrace.service", tmp_path)
    data = tmp_path / "tonetrace"
    with running_server([*command, "--port", "0"], data, stderr=subprocess.STDOUT) as site:
        link = data / "setup-link"
        assert link.stat().st_mode & 0o777 == 0o600
        admin = Remote(site.url).register("Admin", link.read_text().strip().removeprefix(site.url))
        assert admin.get("/admin").url.endswith("/admin")
        site.terminate()
        assert "/link/" not in site.stdout.read()


FAULTY_SERVER = """
import sys, threading
from flask import request
from sqlalchemy import text
from webapp.server import runners
from webapp.accounts.tables import Person
from webapp.app import create_app
from webapp.commands.serve import _usable
from webapp.storage.database import db

def fail(how, name):
    if how == "row":
        db.session.add_all([Person(role="learner", username=name) for _ in range(2)])
        db.session.commit()
    if how == "thread":
        thread = threading.Thread(target=int, args=[name])
        thread.start()
        thread.join()
    return (str(int(name)) for _ in "1") if how == "download" else int(name)

def make_site():
    site = create_app()
    site.add_url_rule("/fail/<how>/<name>", view_func=fail)
    site.extensions["socketio"].on_event("fail", fail, namespace="/attempts")
    return site

port = _usable(0)
run = getattr(runners, sys.argv[1])
run(port, make_site, lambda _: print(f"http://127.0.0.1:{port}/", flush=True))
"""


@pytest.mark.parametrize(
    ("runner", "engine"),
    [("run_gunicorn", "PostgreSQL"), ("run_werkzeug", "SQLite")],
    indirect=["engine"],
)
def test_a_failure_is_logged_with_its_place_and_nothing_that_was_sent(runner, engine, tmp_path):
    command, path = [sys.executable, "-c", FAULTY_SERVER, runner], tmp_path / "log"
    with path.open("w") as file, running_server(command, settings=engine, stderr=file) as site:
        learner = Remote(site.url).register("Unmistakable")
        learner.upload(new_attempt())
        for how in ("row", "thread", "download"):
            assert learner.get(f"/fail/{how}/Unmistakable").status_code == 500
        with learner.socket() as socket:
            socket.wire.send('42/attempts,["fail", "row", "Unmistakable"]')
            eventually(lambda: "socketio" in path.read_text())
    log = path.read_text()
    assert "unmistakable" not in log.lower()
    for kept in (
        "[/fail/<how>/<name>]",
        "in fail",
        "IntegrityError",
        "constraint",
        "ValueError: invalid literal for int() with base 10: …",
        "thread failed",
    ):
        assert kept in log
