"""The database."""

import os
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from alembic import command

from tests.support.harness import TONETRACE, in_a_room, vowel
from tests.support.visitor import PASSWORD
from webapp.app import create_app
from webapp.storage.database import db
from webapp.storage.location import DATABASE_FILE
from webapp.storage.migrate import alembic_config

WORD = in_a_room(vowel(0.4, 180, 260), after_s=1)


def database_path(app):
    with app.app_context():
        return Path(db.engine.url.database)


def test_the_migrations_make_exactly_the_tables_in_the_code(app):
    with app.app_context(), alembic_config(db.engine.url) as config:
        config.attributes["compare"] = True
        command.check(config)


def test_a_null_character_is_no_server_error(client):
    assert client.get("/api/attempts/%00/audio").status_code in (400, 404)
    assert client.post("/lists", data={"title": "a\0b", "words": "妈"}).status_code < 500


def test_a_site_keeps_its_own_secret_key_in_a_private_folder(tmp_path):
    one, again, other = (create_app({"DATA": tmp_path / name}) for name in "aab")
    assert one.secret_key == again.secret_key != other.secret_key
    if os.name == "posix":
        modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "a").iterdir()}
        assert modes == {0o600}
        assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o700


@pytest.mark.parametrize(
    ("content", "cause"), [("junk", "not a database"), ("newer", "newer Tonetrace")]
)
def test_a_database_that_cannot_be_used_is_explained_and_left_alone(tmp_path, content, cause):
    path = tmp_path / DATABASE_FILE
    if content == "junk":
        path.write_text("junk" * 100)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("CREATE TABLE alembic_version AS SELECT '9999' version_num")
    before = path.read_bytes()
    serve = [TONETRACE, "serve", "--port", "0", "--data", tmp_path]
    run = subprocess.run(serve, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1
    assert cause in run.stderr
    assert "Traceback" not in run.stderr
    assert path.read_bytes() == before


@pytest.mark.sqlite
def test_deleting_an_account_leaves_no_trace_in_the_files(app, client):
    client.register("Mei Unmistakable")
    noise = np.random.default_rng(0).normal(0, 0.1, 48_000).astype(np.float32)
    flac = client.get(f"/api/attempts/{client.say(noise).json['id']}/audio").data
    client.post("/lists", data={"title": "A private title", "words": "妈妈"})
    other = app.test_client().sign_up("Wen")
    other.say(WORD)
    pieces = [flac[at : at + 32] for at in range(1000, len(flac) - 32, 2000)]
    traces = [b"Unmistakable", b"A private title", *pieces]

    def found():
        # In another process: closing the file here would drop SQLite's locks on it.
        held = subprocess.check_output(["cat", *database_path(app).parent.iterdir()])
        return sum(trace in held for trace in traces)

    assert found() > 0.8 * len(traces)
    assert client.post("/account/delete", data={"current": "a wrong one"}).status_code == 422
    client.post("/account/delete", data={"current": PASSWORD})
    assert found() == 0
    assert len(other.exported()["recordings.json"]) == 1
