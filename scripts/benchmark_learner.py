"""Time every page for a learner with a long history. It fails if one is too slow.

python scripts/benchmark_learner.py [--attempts N]
"""

import json
import re
import statistics
from functools import partial
from itertools import islice

import click
from flask import Flask
from requests import Session

from scripts.benchmark_server import peak_memory_mb, seconds, signed_up, stream_s
from tests.support.harness import in_a_room, new_attempt, running_server, vowel, wav
from tests.support.history import add_history
from tests.support.visitor import PASSWORD
from webapp.accounts.credentials import find_account
from webapp.app import create_app
from webapp.drills.word_import import MAX_WORDS
from webapp.features.psc_test.views import EARLIER_TESTS
from webapp.mandarin.sets import builtin_sets
from webapp.storage.location import DATABASE_FILE

LIMIT_MS = 100
REPEATS = 40
NOT_PAGES = ("/api/", "/admin", "/voices", "/account/export", "/sign-up")
OTHER_ROLES = ("/assign", "/classes", "/classwork/key", "/clinic")


@click.command(help=__doc__)
@click.option("--attempts", default=20_000, show_default=True)
def main(attempts: int) -> None:
    with running_server() as server:
        url = server.url.rstrip("/")
        learner = signed_up(server.url, "Learner")
        site = create_app({"DATA": server.data})
        with site.app_context():
            add_history(find_account("Learner"), attempts=attempts, days=200, words=3000)
        size_mb = (server.data / DATABASE_FILE).stat().st_size / 1e6
        print(f"{attempts} attempts, {size_mb:.0f} MB\n\n{'ms':<42}median    p95  first")

        words = "\n".join(item.hanzi for item in islice(builtin_sets()["hsk3-7"].items, MAX_WORDS))
        paste_s = seconds(lambda: learner.post(f"{url}/lists", {"title": "Long", "words": words}))
        list_id = re.findall(r"/lists/(\w+)", learner.get(f"{url}/lists").text)[0]
        word = in_a_room(vowel(0.4, 180, 260), after_s=1.5)
        for _ in range(EARLIER_TESTS):
            sit_mock_test(url, learner, wav(word))
        paths = [
            *plain_pages(site),
            *re.findall(r"/library/lessons/[\w-]+", learner.get(f"{url}/library").text),
            "/progress?page=1000",
            "/library/sets/hsk3-7",
            f"/lists/{list_id}?page=99",
            f"/api/sets/list-{list_id}?item=4900",
        ]
        actions = {path.replace(list_id, "ID"): partial(learner.get, url + path) for path in paths}
        for path in ("/review", "/weak-spots"):
            actions[f"POST {path}"] = partial(learner.post, url + path, allow_redirects=False)
        worst_ms = max(
            report(name, [seconds(action) for _ in range(REPEATS)])
            for name, action in actions.items()
        )
        waits_s = [stream_s(server.url, learner, "ma2", word)[1] for _ in range(REPEATS)]
        report("verdict, attempt stored", waits_s)

        print(f"\npasting {MAX_WORDS} words: {paste_s:.1f} s")
        learner.close()  # The server may be closing the idle connection.
        download = learner.get(f"{url}/account/export", stream=True).iter_content(2**20)
        print(f"export: {seconds(lambda: sum(map(len, download))):.1f} s")
        delete = partial(learner.post, f"{url}/account/delete", {"current": PASSWORD})
        print(f"deletion: {seconds(delete):.1f} s")
        print(f"worker's peak memory: {peak_memory_mb(server.pid):.0f} MB")
    if worst_ms > LIMIT_MS:
        raise click.ClickException(f"A page took over {LIMIT_MS} ms at the 95th percentile.")


def sit_mock_test(url: str, learner: Session, audio: bytes) -> None:
    test = learner.post(f"{url}/api/mock-tests").json()
    for prompt in test["prompts"]:
        form = {"attempt": json.dumps(new_attempt(prompt=prompt["ref"]))}
        learner.post(f"{url}/api/attempts", form, files={"audio": audio})
    learner.post(f"{url}/api/mock-tests/{test['id']}/end")


def plain_pages(site: Flask) -> list[str]:
    """Every address without parameters that a learner can open, so a new page is timed too."""
    rules = (r for r in site.url_map.iter_rules() if "GET" in r.methods and not r.arguments)
    return sorted(r.rule for r in rules if not r.rule.startswith(NOT_PAGES + OTHER_ROLES))


def report(name: str, times_s: list[float]) -> float:
    times_ms = [1000 * time_s for time_s in times_s]
    p95_ms = statistics.quantiles(times_ms, n=20, method="inclusive")[-1]
    print(f"{name:<42}{statistics.median(times_ms):6.1f} {p95_ms:6.1f} {times_ms[0]:6.0f}")
    return p95_ms


if __name__ == "__main__":
    main()
