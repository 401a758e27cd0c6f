"""Time backups and restores of a large site, on SQLite and on a throw-away PostgreSQL.

python scripts/benchmark_backup.py [--attempts N]
"""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.support.harness import TONETRACE, own_database
from tests.support.history import add_history
from tests.support.services import running_postgresql
from webapp.accounts.tables import Person
from webapp.app import create_app
from webapp.storage.database import db
from webapp.storage.location import URL_VARIABLE


@click.command(help=__doc__)
@click.option("--attempts", default=20_000, show_default=True)
def main(attempts: int) -> None:
    with TemporaryDirectory() as scratch, running_postgresql() as server, server.database() as url:
        folder = Path(scratch)
        os.environ.update(own_database(folder / "data"))
        with create_app().app_context():
            db.session.add(person := Person(role="learner", name="Learner"))
            db.session.commit()
            add_history(person, attempts=attempts, days=200, words=3000)
        backup = folder / "first"
        report("Back up SQLite", "backup", backup)
        report("Restore into an empty folder", "restore", backup, "--data", folder / "new")
        report("Restore over the SQLite site", "restore", backup, "--yes")
        os.environ[URL_VARIABLE] = url
        report("Restore into an empty PostgreSQL", "restore", backup)
        report("Back up PostgreSQL", "backup", folder / "second")
        print(f"{attempts} attempts, {backup.stat().st_size / 1e6:.0f} MB")


def report(label: str, *arguments: str | Path) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([TONETRACE, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    cpu_s = usage.ru_utime + usage.ru_stime
    print(f"{label:<36}{time.perf_counter() - start:6.1f} s, {cpu_s:5.1f} s of its own CPU")


if __name__ == "__main__":
    main()
