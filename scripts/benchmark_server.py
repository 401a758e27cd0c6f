"""Time `tonetrace serve` for one visitor, and read its memory (on Linux).

python scripts/benchmark_server.py RECORDING PINYIN
"""

import json
import re
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import quote

import click
from requests import Session

from tests.support.harness import AttemptSocket, in_a_room, new_attempt, running_server, wav
from tests.support.visitor import PASSWORD
from webapp.audio import Floats
from webapp.audio.decoding import decode

REPEATS = 9
WAITS_S = (0.6, 18)


@click.command(help=__doc__)
@click.argument("recording", type=click.Path(exists=True, path_type=Path))
@click.argument("pinyin")
def main(recording: Path, pinyin: str) -> None:
    started = time.perf_counter()
    with running_server() as server:
        report("ready", [time.perf_counter() - started])
        learner = signed_up(server.url, "Learner")
        for path in ("", "api/sets/hsk3-7?item=5000", f"api/readings?text={quote(pinyin)}"):
            get = partial(learner.get, server.url + path)
            report(f"GET /{path}", [seconds(get) for _ in range(REPEATS)])
        for wait_s in WAITS_S:
            samples = in_a_room(decode(recording), before_s=wait_s)
            runs = [stream_s(server.url, learner, pinyin, samples) for _ in range(REPEATS)]
            chunks, verdicts = zip(*runs, strict=True)
            report(f"chunk, {wait_s} s wait", chunks)
            report(f"verdict, {wait_s} s wait", verdicts)
            post = partial(upload, server.url, learner, pinyin, wav(samples))
            report(f"upload, {wait_s} s wait", [seconds(post) for _ in range(REPEATS)])
        print(f"worker's peak memory: {peak_memory_mb(server.pid):.0f} MB")


def peak_memory_mb(server_pid: int) -> float:
    worker = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().strip()
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[0]) / 1000


def signed_up(url: str, name: str) -> Session:
    """A client in a new account. A failed request raises, so that it cannot be timed as a page."""
    client = Session()
    client.hooks["response"].append(lambda response, **_: response.raise_for_status())

    def take_token() -> None:
        page = client.get(f"{url}guide").text
        client.headers["X-CSRF-Token"] = re.findall('name="csrf-token" content="(.*?)"', page)[0]

    take_token()
    client.post(f"{url}sign-up", {"username": name, "password": PASSWORD}, allow_redirects=False)
    take_token()
    return client


def stream_s(url: str, learner: Session, pinyin: str, samples: Floats) -> tuple[float, float]:
    """The mean round trip of a chunk, and the wait for the verdict."""
    with closing(AttemptSocket(url, f"tonetrace={learner.cookies['tonetrace']}")) as client:
        client.ask("start", new_attempt(pinyin))
        started = time.perf_counter()
        chunks = len(client.stream(samples))
        chunk_s = (time.perf_counter() - started) / chunks
        return chunk_s, seconds(lambda: client.ask("finish")["status"])


def upload(url: str, learner: Session, pinyin: str, audio: bytes) -> None:
    form = {"attempt": json.dumps(new_attempt(pinyin))}
    learner.post(f"{url}api/attempts", form, files={"audio": audio})


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def report(name: str, times_s: Sequence[float]) -> None:
    print(f"{name}: {statistics.median(times_s) * 1000:.1f} ms (first {times_s[0] * 1000:.1f})")


if __name__ == "__main__":
    main()
