"""An installed copy does the whole job, away from the checkout and with no network."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.harness import AttemptSocket, in_a_room, running_server, wav
from webapp.audio.decoding import decode

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[1]
OFFLINE = """
import sys

def refuse(event, args):
    if event == "socket.connect" and isinstance(args[1], tuple):  # Not the fork server's file.
        raise OSError(f"tried to reach {args[1]}")

sys.addaudithook(refuse)
sys.modules.update(torch=None, parselmouth=None)
"""


def python(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def built_wheel(folder):
    python("build", "--outdir", folder / "dist", CHECKOUT)
    return next((folder / "dist").glob("*.whl"))


def git_url(_folder):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{CHECKOUT.as_uri()}"


def install(package, folder):
    """Install in a new environment that borrows this one's libraries, and return the command."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    python("pip", "--python", folder, "install", "--quiet", "--no-deps", package)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    Path(paths["purelib"], "sitecustomize.py").write_text(OFFLINE)
    return Path(paths["scripts"], "tonetrace")


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_copy_does_the_whole_job(source, corpus, tmp_path):
    tonetrace = install(source(tmp_path), tmp_path / "environment")
    samples = in_a_room(decode(corpus / "chen-wang" / "0002.opus"))
    (tmp_path / "a2.wav").write_bytes(wav(samples))

    score = [tonetrace, "score", "a2.wav", "á", "--json"]
    assert json.loads(subprocess.check_output(score, cwd=tmp_path))["syllables"][0]["heard"] == 2

    with running_server([tonetrace, "serve", "--port", "0"], cwd=tmp_path) as server:
        page = urlopen(server.url).read().decode()
        linked = re.findall(r'"/(static/[^"#]+)', page)
        for path in [*linked, "static/vendor/socket.io.js", "api/readings?text=%E5%A6%88"]:
            assert urlopen(server.url + path).read()
        with closing(AttemptSocket(server.url)) as client:
            client.ask("start", {"id": "0" * 32, "prompt": {"text": "a2", "reading": 0}})
            client.stream(samples)
            assert client.ask("finish")["syllables"][0]["heard"] == 2
