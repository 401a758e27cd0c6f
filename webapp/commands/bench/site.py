"""The site under test: its accounts, its server in another process, and what it stored."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from time import monotonic

import click
import psutil
from flask import Flask, session
from flask_wtf.csrf import generate_csrf
from sqlalchemy import select

from webapp.accounts import identity
from webapp.accounts.tables import Person, Role
from webapp.app import create_app
from webapp.drills.tables import Recording
from webapp.storage.database import db
from webapp.web.transactions import commit

SERVE = (sys.executable, "-Pc", "from webapp.cli import main; main()", "serve", "--port", "0")


@dataclass(frozen=True)
class Account:
    """A signed-in person, and the headers that their page would send."""

    id: str
    headers: dict[str, str]


@dataclass(frozen=True)
class Site:
    """`app` is this process's way into the server's database."""

    url: str
    ready_s: float
    app: Flask
    server: psutil.Process

    def new_account(self, name: str, role: Role = "learner") -> Account:
        """It has no password, since hashing hundreds would take longer than the run."""
        with self.app.test_request_context():
            person = Person(role=role, name=name)
            identity.sign_in(person, remember=False)
            commit()
            token, response = generate_csrf(), self.app.response_class()
            self.app.session_interface.save_session(self.app, session, response)
        cookie = response.headers["Set-Cookie"].partition(";")[0]
        return Account(person.id, {"Cookie": cookie, "X-CSRF-Token": token})

    def stored_attempts(self) -> set[str]:
        """The ids of those that are in the database with their recording."""
        with self.app.app_context():
            return set(db.session.scalars(select(Recording.attempt_id)))

    def cpu_s(self) -> float:
        """The server's processor time so far."""
        return sum(sum(process.cpu_times()[:2]) for process in self._processes())

    def memory_mb(self) -> int:
        """Of all its processes. On Linux, a page that several use counts for each in proportion."""
        sizes = [process.memory_full_info() for process in self._processes()]
        return round(sum(getattr(size, "pss", size.rss) for size in sizes) / 1e6)

    def _processes(self) -> list[psutil.Process]:
        return [self.server, *self.server.children(recursive=True)]


@contextmanager
def running_site(cores: int | None) -> Iterator[Site]:
    """`tonetrace serve` on a free port of loopback, with a new database that is then deleted.

    With `cores`, all of its processes keep to so many, and the clients to the others if any.
    """
    shares = _share_out(cores) if cores else None
    with TemporaryDirectory(prefix="tonetrace-bench-") as folder:
        started = monotonic()
        with subprocess.Popen(
            [*SERVE, "--data", folder], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                if shares:  # Long before it has imported enough to start a process.
                    psutil.Process(server.pid).cpu_affinity(shares[0])
                    psutil.Process().cpu_affinity(shares[1])
                assert server.stdout
                if not (url := re.search(r"http://\S+", server.stdout.readline())):
                    raise click.ClickException("The server did not start.")
                ready_s = monotonic() - started
                app = create_app({"DATA": folder})
                yield Site(url[0], ready_s, app, psutil.Process(server.pid))
                with app.app_context():
                    db.engine.dispose()  # Windows cannot delete an open file.
            finally:
                server.terminate()


def _share_out(cores: int) -> tuple[list[int], list[int]]:
    if not hasattr(psutil.Process, "cpu_affinity"):
        raise click.UsageError("--cores needs Linux or Windows.")
    ours = psutil.Process().cpu_affinity()
    if cores > len(ours):
        raise click.UsageError(f"--cores can be at most {len(ours)} on this machine.")
    return ours[:cores], ours[cores:] or ours
