import json
import re
import subprocess

from tests.support.harness import TONETRACE
from webapp.commands.bench import LABELS
from webapp.commands.bench.words import CHUNK_SAMPLES
from webapp.paths import shipped_folder


def test_it_prints_its_figures_and_leaves_a_real_site_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("TONETRACE_DATA", str(tmp_path / "real"))
    monkeypatch.setenv("TONETRACE_DATABASE_URL", "not a database")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [TONETRACE, "bench", "--clients", "3", "--json", "--chorus", "--seconds", "3"]
    figures = json.loads(subprocess.check_output(command))
    assert list(figures) == list(LABELS)
    assert (figures["clients"], figures["lost"]) == (3, 0)
    assert figures["attempts"] >= figures["scored"] > 0
    assert 0 < figures["verdict_p95_ms"] <= figures["verdict_max_ms"]
    assert figures["trace_p95_ms"] > 0
    assert not list(tmp_path.iterdir())


def test_real_phrases_in_a_class_on_one_core(corpus):
    options = ["--corpus", corpus / "manifest.tsv", "--class", "--cores", "1", "--attempts", "3"]
    command = [TONETRACE, "bench", "--clients", "3", "--json", *options]
    figures = json.loads(subprocess.check_output(command))
    assert (figures["lost"], figures["scored"] > 0) == (0, True)
    assert figures["grid_p95_ms"] > 0
    assert figures["server_cores"] <= 1


def test_its_chunks_are_the_pages():
    script = (shipped_folder("static") / "js/audio/pcm.js").read_text()
    assert re.findall(r"CHUNK_SAMPLES = (\d+)", script) == [str(CHUNK_SAMPLES)]
