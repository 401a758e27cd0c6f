"""One catalogue, extracted and compiled as docs/server.md says, reaches every kind of sentence."""

import json
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from tests.harness import silence, wav
from webapp.app import create_app

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}


@pytest.fixture(scope="module")
def translated(tmp_path_factory):
    """A client of a site whose Chinese is the English in «quotes»."""
    root = tmp_path_factory.mktemp("translations")
    folder = root / "zh_Hans" / "LC_MESSAGES"
    folder.mkdir(parents=True)
    extract = ["-q", "extract", "-F", "pyproject.toml", "-o", root / "messages.pot"]
    subprocess.run(
        [
            sys.executable,
            "-m",
            "babel.messages.frontend",
            *extract,
            "webapp",
            "templates",
            "static",
        ],
        cwd=Path(__file__).parents[2],
        check=True,
    )
    catalogue = read_po(BytesIO((root / "messages.pot").read_bytes()), locale="zh_Hans")
    for message in catalogue:
        message.string = f"«{message.id}»"
    for name, write in (("messages.po", write_po), ("messages.mo", write_mo)):
        with (folder / name).open("wb") as file:
            write(file, catalogue)
    return create_app({"BABEL_TRANSLATION_DIRECTORIES": str(root)}).test_client()


def test_templates_follow_the_browsers_language(translated):
    chinese = translated.get("/", headers=CHINESE).text
    assert '<html lang="zh-Hans">' in chinese
    assert "«Choose a set»" in chinese
    assert "«Upload a file»" in chinese
    assert "«" not in translated.get("/", headers={"Accept-Language": "en-GB,zh;q=0.5"}).text


def test_scripts_get_their_own_sentences_only(translated):
    script = translated.get("/messages.js", headers=CHINESE).text
    for sentence in ("Well said", "%(number)s of %(total)s", "No live connection", "no pitch"):
        assert f"«{sentence}»" in script
    assert "Choose a set" not in script


def test_errors_and_the_scorers_reasons_are_translated(translated):
    error = translated.get("/api/readings?text=xong1", headers=CHINESE).json["error"]
    assert error.startswith("«")
    assert "xong" in error
    attempt = json.dumps({"id": "0" * 32, "prompt": {"text": "ma1", "reading": 0}})
    form = {"attempt": attempt, "audio": (BytesIO(wav(silence(1))), "audio")}
    assert translated.post("/api/attempts", data=form, headers=CHINESE).json["reason"][0] == "«"
