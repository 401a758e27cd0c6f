"""Sites stored by released versions open whole. Each folder of `released` is one version's."""

import csv
import html
import json
import shutil
import subprocess

import pytest
from sqlalchemy import func, inspect, select, table

from tests.conftest import CORPUS
from tests.support.harness import TONETRACE, new_attempt, running_server
from tests.support.remote import Remote
from webapp.storage.copying import replace_rows
from webapp.storage.engines import database_url, file_url, is_sqlite, transaction
from webapp.storage.location import DATABASE_FILE, MODELS_VARIABLE, URL_VARIABLE
from webapp.storage.migrate import migrate, revision_of

RELEASED = CORPUS.parent / "released"
VERSIONS = [path.parent.name for path in RELEASED.glob("*/pages.tsv")]
PASSWORD = "plum-blossom-42"


def row_counts(url):
    with transaction(url) as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(table(name)))
            for name in inspect(connection).get_table_names()
        }


def leave_as_it_was(stored, url):
    """The site where that version left it, before any migration of ours."""
    if is_sqlite(url):
        shutil.copyfile(stored, url.database)
        return
    with transaction(file_url(stored)) as source:
        migrate(url, revision_of(source))
        with transaction(url) as target:
            replace_rows(source, target)


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def settings(request, monkeypatch):
    """For a database that has no tables yet."""
    if request.param == "SQLite":
        yield {}
        return
    with request.getfixturevalue("postgresql").database() as url:
        monkeypatch.setenv(URL_VARIABLE, url)
        yield {URL_VARIABLE: url}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("kind", [DATABASE_FILE, "backup.sqlite3"], ids=["site", "backup"])
def test_everything_is_found(version, kind, settings, tmp_path):
    folder = RELEASED / version
    stored, url = shutil.copyfile(folder / kind, tmp_path / kind), database_url(None)
    models = shutil.copytree(folder / "models", tmp_path / "models", copy_function=shutil.copyfile)
    if kind == DATABASE_FILE:
        leave_as_it_was(stored, url)
    else:
        subprocess.run([TONETRACE, "restore", stored], check=True)

    settings |= {MODELS_VARIABLE: str(models), "TONETRACE_SCORING_PROCESSES": "1"}
    with running_server(data=tmp_path / "data", settings=settings) as server:
        now, before = row_counts(url), row_counts(file_url(stored))
        assert {name: count for name, count in before.items() if now.get(name, 0) < count} == {}
        visitors, missing = {"": Remote(server.url)}, []
        with (folder / "pages.tsv").open(encoding="utf-8") as file:
            for name, address, text in list(csv.reader(file, delimiter="\t"))[1:]:
                if name not in visitors:
                    visitors[name] = Remote(server.url)
                    assert visitors[name].sign_in(name, PASSWORD).ok
                page = visitors[name].get(address)
                shown = html.unescape(page.content.decode(errors="replace"))
                if page.headers["Content-Type"] == "application/json":
                    shown = json.dumps(page.json(), ensure_ascii=False)
                if not page.ok or text not in shown:
                    missing.append((name, address, text, page.status_code))
        assert missing == []
        [syllable] = visitors["learner"].say(new_attempt())["syllables"]
        assert syllable["verdict"] == "correct"
