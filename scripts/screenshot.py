"""Make the pictures for the README and the learner's guide.

A recording of the phrase is spoken into the real page, on a desktop and a phone.

python scripts/screenshot.py RECORDING SET_ID HANZI
"""

import tempfile
from io import BytesIO
from pathlib import Path

import click
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.harness import DESKTOP, PHONE, in_a_room, launch_chromium, running_server, wav
from webapp.audio.decoding import decode
from webapp.mandarin.sets import builtin_sets

DOCS = Path(__file__).parents[1] / "docs"
GAP_PX = 24


@click.command(help=__doc__)
@click.argument("recording", type=click.Path(exists=True, path_type=Path))
@click.argument("set_id")
@click.argument("hanzi")
def main(recording: Path, set_id: str, hanzi: str) -> None:
    item = [item.hanzi for item in builtin_sets()[set_id].items].index(hanzi)
    with tempfile.TemporaryDirectory() as scratch, running_server() as server:
        microphone = Path(scratch, "microphone.wav")
        microphone.write_bytes(wav(in_a_room(decode(recording))))
        desktop, phone = shoot(f"{server.url}?set={set_id}&item={item}", microphone)
    phone.save(DOCS / "practice.png", optimize=True)
    phone.thumbnail(desktop.size, Image.Resampling.LANCZOS)
    picture = Image.new("RGBA", (desktop.width + GAP_PX + phone.width, desktop.height))
    picture.paste(desktop)
    picture.paste(phone, (desktop.width + GAP_PX, 0))
    picture.save(DOCS / "screenshot.png", optimize=True)


def shoot(url: str, microphone: Path) -> list[Image.Image]:
    shots = []
    with sync_playwright() as playwright, launch_chromium(playwright, microphone) as browser:
        for device, scheme in ((DESKTOP, "light"), (PHONE, "dark")):
            page = browser.new_page(**device, color_scheme=scheme, permissions=["microphone"])
            page.goto(url)
            page.wait_for_selector(".headword")
            page.click(".record")
            page.wait_for_selector(".result")
            shots.append(Image.open(BytesIO(page.screenshot(animations="disabled"))))
            page.close()
    return shots


if __name__ == "__main__":
    main()
