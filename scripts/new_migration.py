"""Write the migration that takes the database from the last migration to the tables in the code.

python scripts/new_migration.py "Add classes"
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from alembic import command
from alembic.script import Script, ScriptDirectory
from sqlalchemy import URL

from webapp.storage.migrate import alembic_config, migrate


@click.command(help=__doc__)
@click.argument("summary")
def main(summary: str) -> None:
    with TemporaryDirectory() as folder:
        url = URL.create("sqlite", database=str(Path(folder, "scratch.sqlite3")))
        migrate(url)
        with alembic_config(url) as config:
            config.attributes["compare"] = True
            number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
            script = command.revision(config, summary, autogenerate=True, rev_id=f"{number:04}")
    assert isinstance(script, Script)
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", script.path], check=True)
    print(f"Wrote {script.path}. Read it before committing.")


if __name__ == "__main__":
    main()
