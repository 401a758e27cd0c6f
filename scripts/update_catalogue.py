"""Bring the translation catalogues up to date with the source, and compile them."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDER = "webapp/translations"


def pybabel(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "babel.messages.frontend", "-q", *arguments]
    subprocess.run(command, cwd=ROOT, check=True)


def extract(template: Path) -> None:
    """Each sentence with the files that use it. Line numbers would change with every edit."""
    options = ["-F", "pyproject.toml", "--add-location=file", "--project=Tonetrace"]
    pybabel("extract", *options, "-o", template, "webapp", "templates", "static")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        extract(template := Path(scratch, "messages.pot"))
        options = ["--ignore-obsolete", "--ignore-pot-creation-date", "--no-wrap"]
        pybabel("update", "-i", template, "-d", FOLDER, *options)
    pybabel("compile", "-d", FOLDER)
