"""Fixtures and settings for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.harness import own_database

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

CORPUS = Path(os.environ.get("TONETRACE_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Not allowed with --no-skips: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _own_database(monkeypatch, tmp_path):
    for name, value in own_database(tmp_path / "data").items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def corpus():
    """The folder of the speech corpus."""
    if not (CORPUS / "manifest.tsv").is_file():
        pytest.skip(f"no speech corpus in {CORPUS}")
    return CORPUS
