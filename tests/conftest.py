"""Fixtures and settings for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import make_url
from threadpoolctl import threadpool_limits

from tests.support.harness import own_database
from tests.support.services import running_postgresql
from webapp.storage.location import URL_VARIABLE
from webapp.storage.migrate import migrate

pytest_plugins = ["tests.support.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

CORPUS = Path(os.environ.get("TONETRACE_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption(
        "--postgresql", action="store_true", help="run only the site's tests, on PostgreSQL"
    )


def pytest_collection_modifyitems(config, items):
    # Tests that start a server or choose their own engine gain nothing from a second engine.
    if config.getoption("--postgresql"):
        items[:] = [
            item
            for item in items
            if {"site_database", "module_database"} & set(item.fixturenames)
            and not {"server", "engine"} & set(item.fixturenames)
            and not item.get_closest_marker("sqlite")
        ]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Not allowed with --no-skips: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _one_blas_thread():
    """As in the server. On a busy machine, more threads make small matrices many times slower."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def _own_database(monkeypatch, tmp_path):
    for name, value in own_database(tmp_path / "data").items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def postgresql():
    with running_postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def migrated(postgresql):
    """The name of a database that has the tables. Copying it is quicker than making them."""
    with postgresql.database() as url:
        migrate(make_url(url))
        yield make_url(url).database


@pytest.fixture
def on_postgresql(postgresql, migrated, monkeypatch):
    """Give the test's site a PostgreSQL database of its own, and give its address."""
    with postgresql.database(migrated) as url:
        monkeypatch.setenv(URL_VARIABLE, url)
        yield url


@pytest.fixture
def site_database(request):
    """Put the test's site on the engine that the test or the command line asks for."""
    if "engine" in request.fixturenames:
        request.getfixturevalue("engine")
    elif request.config.getoption("--postgresql"):
        request.getfixturevalue("on_postgresql")


@pytest.fixture(scope="module")
def module_database(request, tmp_path_factory):
    """The settings for a site that a module's tests share."""
    settings = own_database(tmp_path_factory.mktemp("module"))
    if request.config.getoption("--postgresql"):
        with request.getfixturevalue("postgresql").database() as url:
            yield settings | {URL_VARIABLE: url}
    else:
        yield settings


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def engine(request):
    """Run the test on each. This gives the `settings` for a server on the same database."""
    is_sqlite = request.param == "SQLite"
    return {} if is_sqlite else {URL_VARIABLE: request.getfixturevalue("on_postgresql")}


@pytest.fixture(scope="session")
def corpus():
    """The folder of the speech corpus."""
    if not (CORPUS / "manifest.tsv").is_file():
        pytest.skip(f"no speech corpus in {CORPUS}")
    return CORPUS
