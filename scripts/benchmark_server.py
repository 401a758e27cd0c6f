"""Time `tonetrace serve` for one visitor, and read its memory (on Linux).

python scripts/benchmark_server.py RECORDING PINYIN
"""

import json
import re
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from urllib.request import Request, urlopen

import click
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from tests.harness import AttemptSocket, in_a_room, running_server, wav
from webapp.audio import Floats
from webapp.audio.decoding import decode

REPEATS = 9
WAITS_S = (0.6, 18)


@click.command(help=__doc__)
@click.argument("recording", type=click.Path(exists=True, path_type=Path))
@click.argument("pinyin")
def main(recording: Path, pinyin: str) -> None:
    attempt = {"id": "0" * 32, "prompt": {"text": pinyin, "reading": 0}}
    started = time.perf_counter()
    with running_server() as server:
        report("ready", [time.perf_counter() - started])
        for path in ("", "api/sets/hsk3-7?item=5000", f"api/readings?text={quote(pinyin)}"):
            report(f"GET /{path}", [fetch_s(server.url + path) for _ in range(REPEATS)])
        for wait_s in WAITS_S:
            samples = in_a_room(decode(recording), before_s=wait_s)
            runs = [stream_s(server.url, attempt, samples) for _ in range(REPEATS)]
            chunks, verdicts = zip(*runs, strict=True)
            report(f"chunk, {wait_s} s wait", chunks)
            report(f"verdict, {wait_s} s wait", verdicts)
            request = upload(server.url, attempt, wav(samples))
            report(f"upload, {wait_s} s wait", [fetch_s(request) for _ in range(REPEATS)])
        print(f"worker's peak memory: {peak_memory_mb(server.pid):.0f} MB")


def peak_memory_mb(server_pid: int) -> float:
    worker = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().strip()
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[0]) / 1000


def stream_s(url: str, attempt: object, samples: Floats) -> tuple[float, float]:
    """The mean round trip of a chunk, and the wait for the verdict."""
    with closing(AttemptSocket(url)) as client:
        client.ask("start", attempt)
        started = time.perf_counter()
        chunks = len(client.stream(samples))
        return (time.perf_counter() - started) / chunks, seconds(lambda: client.ask("finish"))


def upload(url: str, attempt: object, audio: bytes) -> Request:
    fields = {"attempt": json.dumps(attempt), "audio": FileStorage(BytesIO(audio), "audio")}
    boundary, body = encode_multipart(fields)
    headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"'}
    return Request(f"{url}api/attempts", body, headers)


def fetch_s(request: str | Request) -> float:
    return seconds(lambda: urlopen(request).read())


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def report(name: str, times_s: Sequence[float]) -> None:
    print(f"{name}: {statistics.median(times_s) * 1000:.1f} ms (first {times_s[0] * 1000:.1f})")


if __name__ == "__main__":
    main()
