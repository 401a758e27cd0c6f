"""Backups, restoring, and the copy made before a migration."""

import os
import shutil
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import inspect, make_url, select

from tests.support.assessments import add_child
from tests.support.harness import TONETRACE, new_attempt, running_server
from tests.support.remote import WORD, Remote
from tests.support.services import eventually
from tests.support.visitor import PASSWORD
from tests.support.walk import Site
from tests.test_access import TABLES
from webapp.accounts import ownership, signals
from webapp.accounts.credentials import find_account
from webapp.accounts.tables import Person
from webapp.app import create_app
from webapp.cli import tonetrace
from webapp.drills.retention import Retention
from webapp.drills.tables import Attempt, Recording
from webapp.features.classroom import roster
from webapp.paths import shipped_folder
from webapp.scoring.store import ModelStore
from webapp.storage import migrate, safety
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.storage.engines import database_url, file_url, transaction
from webapp.storage.location import MODELS_VARIABLE, URL_VARIABLE, StorageError, data_folder
from webapp.storage.schema import all_tables
from webapp.storage.server_lock import ServerLock
from webapp.web.transactions import commit


def run(*arguments, fails=False, **options):
    arguments = [str(argument) for argument in arguments]
    result = CliRunner().invoke(tonetrace, arguments, catch_exceptions=False, **options)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def contents(url=None):
    """Every row of every declared table."""
    with transaction(url or database_url(None)) as connection:
        return {
            name: sorted(connection.execute(select(table)).all(), key=repr)
            for name, table in all_tables().tables.items()
        }


def held_in(folder):
    """Read in another process: closing a file here would drop SQLite's locks on it."""
    return subprocess.check_output(["cat", *(p for p in folder.rglob("*") if p.is_file())])


def safety_copies():
    return sorted((data_folder(None) / safety.FOLDER).glob("*"))


@pytest.fixture
def site(app):
    """Something of everything that the access walk knows."""
    return Site(app, [table.furnish for table in TABLES.values() if hasattr(table, "furnish")])


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backups" / "site.sqlite3"


def test_no_table_needs_a_sequence_that_a_restore_would_leave_behind():
    assert [t.name for t in all_tables().sorted_tables if t.autoincrement_column is not None] == []


def test_every_row_comes_back_on_either_engine(engine, site, backup, postgresql, tmp_path):
    before = contents()
    assert before["recordings"]
    run("backup", backup)
    assert backup.stat().st_mode & 0o777 == 0o600
    run("restore", backup, "--data", tmp_path / "new", env={URL_VARIABLE: ""})
    assert contents(file_url(tmp_path / "new" / "tonetrace.sqlite3")) == before
    with postgresql.database() as url:
        run("restore", backup, env={URL_VARIABLE: url})
        assert contents(make_url(url)) == before
    assert list(backup.parent.iterdir()) == [backup]
    assert safety_copies() == []


def test_a_busy_site_is_backed_up_and_moves_to_postgresql(engine, postgresql, backup, tmp_path):
    with running_server(data=tmp_path / "data", settings=engine) as server:
        learner = Remote(server.url).register("Learner 01")
        shown = [learner.upload(new_attempt()).json()["id"]]
        audio = learner.get(f"/api/attempts/{shown[0]}/audio").content
        with ThreadPoolExecutor(1) as pool:
            backing_up = pool.submit(subprocess.run, [TONETRACE, "backup", backup], check=True)
            while not backing_up.done():
                assert learner.upload(new_attempt()).ok
            backing_up.result()
    with transaction(file_url(backup)) as copy:
        attempts = set(copy.scalars(select(Attempt.id)))
        assert attempts == set(copy.scalars(select(Recording.attempt_id))) >= set(shown)
    with postgresql.database() as url:
        run("restore", backup, env={URL_VARIABLE: url})
        with running_server(settings={URL_VARIABLE: url}) as moved:
            learner.url = moved.url
            assert learner.get(f"/api/attempts/{shown[0]}/audio").content == audio
            assert learner.upload(new_attempt()).ok
            assert Remote(moved.url).sign_in("Learner 01").ok


def test_a_restore_is_refused_until_the_server_has_gone(engine, backup, tmp_path):
    with running_server(data=tmp_path / "data", settings=engine, start_new_session=True) as server:
        learner = Remote(server.url).register("Learner 01")
        run("backup", backup)
        shown = learner.upload(new_attempt()).json()["id"]
        assert "is running" in run("restore", backup, "--yes", fails=True)
        assert [attempt.id for attempt in contents()["attempts"]] == [shown]
        os.killpg(server.pid, signal.SIGKILL)
    eventually(lambda: run("restore", backup, "--yes"), AssertionError)
    assert contents()["attempts"] == []


def test_no_server_starts_during_a_restore(engine):
    with closing(ServerLock(database_url(None))) as restoring:
        restoring.take()
        assert "being restored" in run("serve", "--port", 0, fails=True)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_after_a_stop_the_database_file_alone_is_the_site(stop, tmp_path):
    with running_server(data=tmp_path / "data") as server:
        shown = Remote(server.url).register("Learner 01").upload(new_attempt()).json()["id"]
        server.send_signal(stop)
        assert server.wait() == 0
    copy = shutil.copy(tmp_path / "data" / "tonetrace.sqlite3", tmp_path)
    assert [attempt.id for attempt in contents(file_url(copy))["attempts"]] == [shown]


def test_a_class_that_passed_to_a_colleague_outlasts_its_first_teacher(engine, app, backup):
    with app.test_request_context():
        leaver, heir = (Person(role="teacher", name=name) for name in ("Leaver", "Heir"))
        db.session.add_all([leaver, heir])
        db.session.flush()
        roster.add_students(roster.create_class(leaver, "Class 1", "UTC"), ["Student 01"])
        commit()
        run("backup", backup)
        signals.handing_over.send(leaver, heir=heir)
        ownership.erase(leaver)
        commit()
    run("restore", backup, "--yes")
    after = contents()
    assert [row.teacher_id for row in after["classes"]] == [heir.id]
    assert sorted(person.name for person in after["people"]) == ["Heir", "Student 01"]


def test_restoring_undoes_changes_but_not_deletions(engine, app, backup):
    leaver, stayer, newcomer = (app.test_client() for _ in range(3))
    leaver.register("Unmistakable")
    leaver.say(WORD)
    kept = stayer.sign_up("Learner 01").say(WORD).json["id"]
    run("backup", backup)
    original = backup.read_bytes()
    leaver.post("/account/delete", data={"current": PASSWORD})
    newcomer.register("Newcomer")
    before = contents()
    assert "Replace everything" in run("restore", backup, input="n", fails=True)
    assert contents() == before

    assert "deleted since: 1" in run("restore", backup, input="y")
    run("restore", backup, "--yes")  # The first restore did not forget the deletion.
    after = contents()
    assert [person.name for person in after["people"]] == ["Learner 01"]
    assert [row.attempt_id for row in after["recordings"]] == [kept]
    assert b"Unmistakable" not in held_in(data_folder(None))
    assert backup.read_bytes() == original

    run("restore", safety_copies()[0], "--yes")
    assert contents() == before


def test_a_deleted_child_stays_deleted_with_all_that_learnt_from_them(
    engine, site, backup, release
):
    run("backup", backup)
    release()
    create_app()
    [copy] = safety_copies()
    before = contents()
    child = next(child for child in before["children"] if child.reference)
    visits = {visit.id for visit in before["visits"] if visit.child_id == child.id}
    assert before["reference_groups"]
    with site.browser("clinician") as client:
        client.post(f"/clinic/children/{child.id}/delete", data={"pseudonym": child.pseudonym})
        log = contents()["access_log"]
        run("restore", backup, "--yes")
        for after in (contents(), contents(file_url(copy))):
            assert after["children"] == [other for other in before["children"] if other != child]
            assert after["tokens"] == [t for t in before["tokens"] if t.visit_id not in visits]
            assert after["reference_groups"] == []
        assert contents()["access_log"] == log != before["access_log"]
        assert child.pseudonym.encode() not in copy.read_bytes()


def test_withdrawn_consent_and_access_stay_withdrawn(engine, app, backup):
    first, second = (app.test_client().sign_up(name, "clinician") for name in ("First", "Second"))
    with app.app_context():
        both = [find_account("First"), find_account("Second")]
        shared, handed_on = (add_child(both[:count], pseudonym=f"C{count}") for count in (2, 1))
    run("backup", backup)
    app.test_client().sign_up("Newcomer", "clinician")
    first.post(f"/clinic/children/{handed_on.id}/clinicians", data={"username": "Newcomer"})
    for child in (shared, handed_on):
        first.post(f"/clinic/children/{child.id}/clinicians", data={"remove": both[0].id})
    second.post(f"/clinic/children/{shared.id}/edit", data={"pseudonym": "C2", "born": "2022-03"})

    run("restore", backup, "--yes")
    assert first.get(f"/clinic/children/{shared.id}").status_code == 404
    assert second.get(f"/clinic/children/{shared.id}").status_code == 200
    assert {c.id: bool(c.consent_on) for c in contents()["children"]} == {
        shared.id: False,
        handed_on.id: True,
    }
    # The newcomer's account is not in the backup, and a record needs a clinician.
    assert first.get(f"/clinic/children/{handed_on.id}").status_code == 200


def test_text_that_postgresql_cannot_hold_does_not_stop_a_move(backup, postgresql):
    with create_app().app_context():
        db.session.add(Person(role="learner", name="a\0b"))
        db.session.commit()
    run("backup", backup)
    with postgresql.database() as url:
        run("restore", backup, env={URL_VARIABLE: url})
        assert contents(make_url(url))["people"][0].name == "a\ufffdb"


def test_a_sites_own_models_are_backed_up_even_if_the_command_is_not_told(backup, tmp_path):
    own = ModelStore(shutil.copytree(shipped_folder("model_store"), tmp_path / "own"))
    own.save("xu", {name: weights + 1 for name, weights in own["xu"].items()})
    with running_server(data=tmp_path / "data", settings={MODELS_VARIABLE: str(own.folder)}):
        run("backup", backup)
    restored = ModelStore(tmp_path / "new" / "models")
    assert str(restored.folder) in run("restore", backup, "--data", tmp_path / "new")
    assert (restored.version(), restored.speakers()) == (own.version(), own.speakers())

    # Models that a restore overwrites can be had back.
    (own.folder / "later.onnx").write_bytes(b"trained since")
    later, told = own.version(), {MODELS_VARIABLE: str(own.folder)}
    run("restore", backup, "--yes", env=told)
    assert own.version() == restored.version()
    assert not (own.folder / "later.onnx").exists()
    run("restore", safety_copies()[0], "--yes", env=told)
    assert own.version() == later
    assert (own.folder / "later.onnx").read_bytes() == b"trained since"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "no Tonetrace site"),
        (lambda data: b"a letter" * 100, "not a database"),
        (lambda data: data[: len(data) // 2], "malformed"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer Tonetrace"),
        ("DELETE FROM people", "Nothing was restored"),  # Its other rows then belong to nobody.
    ],
    ids=["empty", "foreign", "cut short", "newer", "inconsistent"],
)
def test_a_bad_backup_changes_nothing(engine, client, backup, damage, cause):
    client.say(WORD)
    run("backup", backup)
    if callable(damage):
        backup.write_bytes(damage(backup.read_bytes()))
    else:
        with closing(sqlite3.connect(backup)) as connection:
            connection.executescript(damage)
    client.say(WORD)
    before = contents()
    assert cause in run("restore", backup, "--yes", fails=True)
    assert contents() == before


def test_a_backup_is_whole_or_absent_and_overwrites_nothing(backup, tmp_path):
    assert "There is no site" in run("backup", backup, fails=True)
    create_app()
    no_room = ["prlimit", "--fsize=50000", TONETRACE, "backup", backup]
    assert "Cannot back up" in subprocess.run(no_room, capture_output=True, text=True).stderr
    assert list(backup.parent.iterdir()) == []
    run("backup", backup.parent)
    [named] = backup.parent.iterdir()
    assert "exists already" in run("backup", named, fails=True)


NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{head}"

def upgrade():
    with op.batch_alter_table("people") as people:  # On SQLite, by copying and dropping it.
        people.alter_column("name", type_=sa.String(500))
        people.add_column(sa.Column("added", sa.Integer()))
    {last_step}
"""


@pytest.fixture
def release(monkeypatch, tmp_path):
    """Install a version of Tonetrace that has one more migration."""

    def install(last_step="pass"):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        head = max(path.name[:4] for path in folder.glob("versions/*.py"))
        script = NEXT_MIGRATION.format(head=head, last_step=last_step)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return install


def is_upgraded(url=None):
    with transaction(url or database_url(None)) as connection:
        return "added" in {column["name"] for column in inspect(connection).get_columns("people")}


def test_an_upgrade_keeps_every_row_after_a_copy_that_expires(engine, site, release, monkeypatch):
    before = contents()
    create_app()
    assert safety_copies() == []
    release()
    upgraded = create_app()
    [copy] = safety_copies()
    assert (is_upgraded(), is_upgraded(file_url(copy))) == (True, False)
    assert contents() == contents(file_url(copy)) == before
    for days, is_kept in [(6, True), (7, False)]:
        monkeypatch.setattr(safety, "now", lambda days=days: now() + timedelta(days=days))
        with upgraded.app_context():
            Retention().sweep()
        assert copy.exists() == is_kept


def test_a_backup_from_before_an_upgrade_is_upgraded(engine, site, release, backup):
    before = contents()
    run("backup", backup)
    release()
    run("restore", backup, "--yes")
    assert (is_upgraded(), contents()) == (True, before)


def test_a_failed_migration_leaves_the_site_as_it_was(engine, site, release):
    before = contents()
    release('op.execute("DELETE FROM attempts"); op.execute("SELECT * FROM nowhere")')
    for _ in range(2):
        with pytest.raises(StorageError, match="nowhere"):
            create_app()
    assert (is_upgraded(), contents(), len(safety_copies())) == (False, before, 1)


def test_no_migration_runs_without_its_copy(app, release):
    release()
    data_folder(None).mkdir(exist_ok=True)
    (data_folder(None) / safety.FOLDER).write_text("a file in the folder's place")
    with pytest.raises(StorageError, match="Nothing was changed"):
        create_app()
    assert not is_upgraded()


def test_someone_deleted_after_an_upgrade_is_deleted_from_its_copy(engine, app, release):
    leaver, stayer = app.test_client(), app.test_client().sign_up("Learner 01")
    leaver.register("Unmistakable")
    flac = leaver.get(f"/api/attempts/{leaver.say(WORD).json['id']}/audio").data
    release()
    create_app()
    [copy] = safety_copies()
    traces = [b"Unmistakable", flac[-100:]]
    assert all(trace in copy.read_bytes() for trace in traces)
    leaver.post("/account/delete", data={"current": PASSWORD})
    assert not any(trace in held_in(data_folder(None)) for trace in traces)
    assert [person.id for person in contents(file_url(copy))["people"]] == [stayer.me()["id"]]


def test_a_copy_from_which_nobody_can_be_deleted_is_removed(app, client, release):
    client.register("Learner 01")
    release()
    create_app()
    safety_copies()[0].write_bytes(b"damaged" * 100)
    client.post("/account/delete", data={"current": PASSWORD})
    assert safety_copies() == []
