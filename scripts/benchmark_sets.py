"""Time importing, previewing, saving and exporting a short list and the longest one.

python -m scripts.benchmark_sets
"""

import re
from collections.abc import Iterator
from functools import partial

import click
from requests import Session

from scripts.benchmark_server import peak_memory_mb, report, seconds, signed_up
from tests.support.harness import running_server
from webapp.drills.word_import import MAX_WORDS
from webapp.features.classroom.roster_import import MAX_NAMES
from webapp.mandarin.sets import builtin_sets
from webapp.tabular.sheets import Sheet, to_xlsx

REPEATS = 3


@click.command(help=__doc__)
def main() -> None:
    with running_server() as server:
        url, client = server.url.rstrip("/"), signed_up(server.url, "Learner")
        for size in (30, MAX_WORDS):
            for name, action in actions(url, client, size):
                report(f"{size} words, {name}", [seconds(action) for _ in range(REPEATS)])
        names = {"text": "\n".join(f"{n},Student {n}" for n in range(MAX_NAMES))}
        preview = partial(client.post, f"{url}/api/import/names", names)
        report(f"{MAX_NAMES} names, preview", [seconds(preview) for _ in range(REPEATS)])
        print(f"worker's peak memory: {peak_memory_mb(server.pid):.0f} MB")


def actions(url: str, client: Session, size: int) -> Iterator[tuple[str, partial]]:
    items = builtin_sets()["hsk3-7"].items[:size]
    rows = [(item.hanzi, item.target().marked, item.meaning) for item in items]
    file = to_xlsx([Sheet("Words", [("汉字", 9), ("拼音", 9), ("意思", 9)], rows)])
    read = partial(client.post, f"{url}/api/import/text", files={"file": file})
    yield "xlsx to text", read
    text = read().json()["pages"][0]["text"]
    yield "preview", partial(client.post, f"{url}/api/import/words", {"text": text})
    yield "save", partial(client.post, f"{url}/lists", {"title": "List", "words": text})
    list_id = re.findall(r"/lists/(\w{32})", client.get(f"{url}/lists").text)[0]
    yield "copy", partial(client.post, f"{url}/lists/copy", {"set": f"list-{list_id}"})
    yield "export", partial(client.get, f"{url}/lists/{list_id}/export.xlsx")


if __name__ == "__main__":
    main()
