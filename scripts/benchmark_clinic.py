"""Time an import of Xu's 160 syllables in Chromium, then the pages of that visit.

python scripts/benchmark_clinic.py [FOLDER]

FOLDER holds recordings named like ma3.wav. Without one, a synthetic child's voice is saved as Xu's
recordings were: 44.1 kHz 16-bit WAV. It fails if 160 files take over ten seconds.
"""

import os
import statistics
import wave
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import soxr
from playwright.sync_api import Page, expect, sync_playwright

from scripts.benchmark_server import seconds
from tests.support.browsing import open_new_record, press
from tests.support.clinic import said
from tests.support.harness import in_a_room, launch_chromium, running_server
from webapp.audio import SAMPLE_RATE
from webapp.audio.pcm import to_pcm
from webapp.features.clinic.protocols import XU_SYLLABLES
from webapp.mandarin.pinyin import FULL_TONES

LIMIT_S_A_FILE = 10 / 160
RATE_HZ = 44_100
REPEATS = 9


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), required=False)
def main(folder: Path | None) -> None:
    with (
        TemporaryDirectory() as scratch,
        running_server() as server,
        sync_playwright() as playwright,
        launch_chromium(playwright, None) as browser,
    ):
        files = sorted((folder or synthesise(Path(scratch))).iterdir())
        page = browser.new_page(base_url=server.url)
        open_new_record(page, server)
        press(page, "Import recordings")
        page.get_by_label("Recordings", exact=True).set_input_files(files)
        expect(page.get_by_role("status")).to_contain_text("Ready", timeout=60_000)
        before_s = worker_cpu_s(server.pid)
        import_s = seconds(partial(run_import, page))
        print(f"{len(files)} files: {import_s:.1f} s. {page.get_by_role('status').inner_text()}")
        print(f"The server's CPU time: {worker_cpu_s(server.pid) - before_s:.1f} s")
        press(page, "Review the visit")
        token = page.locator(".listing a").first.get_attribute("href")
        for name, address in {
            "Visit": page.url,
            "Judge by ear": f"{page.url}/judge",
            "Token": token,
            "Spectrogram": f"/api{token}/spectrogram.png",
        }.items():
            get = partial(page.request.get, address, fail_on_status_code=True)
            print(f"{name}: {statistics.median(seconds(get) for _ in range(REPEATS)):.3f} s")
    if import_s > LIMIT_S_A_FILE * len(files):
        raise click.ClickException("The import is too slow.")


def run_import(page: Page) -> None:
    press(page, "Import and score")
    is_done = "() => !document.querySelector('[data-part=open]').hidden"
    page.wait_for_function(is_done, polling=100, timeout=600_000)


def worker_cpu_s(server_pid: int) -> float:
    worker = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().strip()
    user, system = Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def synthesise(folder: Path) -> Path:
    for pinyin in (f"{syllable}{tone}" for syllable in XU_SYLLABLES.split() for tone in FULL_TONES):
        samples = in_a_room(said(pinyin), before_s=0.2, after_s=0.2)
        with wave.open(str(folder / f"{pinyin}.wav"), "wb") as file:
            file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
            file.writeframes(to_pcm(soxr.resample(samples, SAMPLE_RATE, RATE_HZ)))
    return folder


if __name__ == "__main__":
    main()
