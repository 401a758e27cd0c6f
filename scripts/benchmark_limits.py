"""Go past each of the server's limits, with a cap on its memory and on each answer's time (Linux).

python -m scripts.benchmark_limits
"""

import io
import json
import re
import resource
import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import av
import numpy as np
import psutil
from simple_websocket import ConnectionClosed
from simple_websocket import ConnectionError as HandshakeError

from tests.support.harness import new_attempt, running_server
from tests.support.remote import Remote, worker_of

CAP_MB = 1500  # Of address space for data, which counts each thread's whole stack.
CAP_S = 10
MOST_MB = 350  # The worker's resident size, of which the dictionaries take 60.


def main() -> None:
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (CAP_MB * 10**6,) * 2)
    with running_server(preexec_fn=cap) as server:
        worker = psutil.Process(worker_of(server))
        sender, other = (Remote(server.url).register(name) for name in ("Sender", "Other"))
        failed = []
        for name, overstep in trials(sender):
            Path(f"/proc/{worker.pid}/clear_refs").write_text("5")  # Resets the peak.
            started, cpu_s = time.monotonic(), sum(worker.cpu_times()[:2])
            answer = overstep()
            took_s, cpu_s = time.monotonic() - started, sum(worker.cpu_times()[:2]) - cpu_s
            status = Path(f"/proc/{worker.pid}/status").read_text()
            peak_mb = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6
            print(f"{name:34}{took_s:5.1f} s{cpu_s:6.2f} s CPU{peak_mb:5.0f} MB  {answer[:60]}")
            if took_s > CAP_S or peak_mb > MOST_MB or "status" not in other.say(new_attempt()):
                failed.append(name)
    if failed:
        raise SystemExit(f"Too costly: {', '.join(failed)}")


def trials(sender: Remote) -> Iterator[tuple[str, Callable[[], str]]]:
    def post(path: str, **body: object) -> str:
        response = sender.post(path, **body)
        return f"{response.status_code} {response.json().get('error', '')}"

    def upload(audio: bytes) -> str:
        form = {"attempt": json.dumps(new_attempt())}
        return post("/api/attempts", data=form, files={"audio": audio})

    yield "Upload of 24 MB, not audio", partial(upload, bytes(24_000_000))
    yield "Upload said to be 10 GB", partial(announce, sender, 10**10)
    yield "An hour of FLAC", partial(upload, silent("flac", "flac", 8000, "mono", 3600))
    yield "30 s, 8 channels, 655 kHz", partial(upload, silent("flac", "flac", 655_350, "7.1", 30))
    yield "30 s, 24 channels", partial(upload, silent("matroska", "wavpack", 16_000, "22.2", 30))
    yield "A video frame of 64 megapixels", partial(upload, huge_video())
    yield (
        "400,000 rows in 5 MB",
        partial(post, "/api/import/words", data={"text": "妈\n" * 400_000}),
    )
    yield "A workbook of 500 MB", partial(post, "/api/import/text", files={"file": zip_bomb()})
    yield "100 sockets", partial(open_many, sender, 100)
    start = f"42/attempts,1{json.dumps(['start', new_attempt('行' * 30)])}".encode()
    audio = b'451-/attempts,1["audio",0,{"_placeholder":true,"num":0}]'
    floods = {
        "Endless pings": frame(0x89, b"") * 100,
        "Endless garbled JSON": frame(0x81, b"42/attempts,[[[["),
        "Endless chunks, out of order": frame(0x81, audio) + frame(0x82, bytes(3200)),
        "Endless starts of a long phrase": frame(0x81, start),
    }
    for name, data in floods.items():
        yield name, partial(flood, sender, data, data)
    unfinished = partial(flood, sender, frame(0x02, b""))
    yield "One endless message", partial(unfinished, frame(0, bytes(4000)))
    yield "Endless empty fragments", partial(unfinished, frame(0, b"") * 100)


def silent(container: str, codec: str, rate: int, layout: str, seconds: int) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, rate, layout=layout)
        second = av.AudioFrame(stream.format.name, layout, rate)
        second.sample_rate = rate
        for plane in second.planes:
            plane.update(bytes(plane.buffer_size))
        for at in range(seconds):
            second.pts = at * rate
            output.mux(stream.encode(second))
        output.mux(stream.encode(None))
    return file.getvalue()


def huge_video(side: int = 8000) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", "matroska") as output:
        stream = output.add_stream("libx264", 1, {"preset": "ultrafast"}, width=side, height=side)
        black = av.VideoFrame.from_ndarray(np.zeros((side * 3 // 2, side), np.uint8), "yuv420p")
        output.mux(stream.encode(black) + stream.encode(None))
    return file.getvalue()


def zip_bomb() -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as book, book.open("xl/sharedStrings.xml", "w") as part:
        for _ in range(500):
            part.write(bytes(1_000_000))
    return file.getvalue()


def announce(sender: Remote, length: int) -> str:
    """Send the head of an upload, and none of its body."""
    token = re.findall('name="csrf-token" content="(.*?)"', sender.get("/guide").text)[0]
    host, port = sender.url.split("/")[2].split(":")
    with socket.create_connection((host, int(port)), CAP_S) as connection:
        connection.sendall(
            f"POST /api/attempts HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n"
            f"Cookie: tonetrace={sender.cookies['tonetrace']}\r\nX-CSRF-Token: {token}\r\n"
            "Content-Type: multipart/form-data; boundary=X\r\n\r\n".encode()
        )
        return connection.recv(100).decode().splitlines()[0]


def open_many(sender: Remote, wanted: int) -> str:
    with ExitStack() as held:
        for opened in range(wanted):
            try:
                held.enter_context(sender.socket())
            except HandshakeError:
                return f"503 after {opened}"
    return "all opened"


def frame(first_byte: int, payload: bytes) -> bytes:
    """A client's websocket frame, with a mask of zeros."""
    size = len(payload)
    length = struct.pack("!B", 0x80 | size) if size < 126 else struct.pack("!BH", 0xFE, size)
    return bytes([first_byte]) + length + bytes(4) + payload


def flood(sender: Remote, first: bytes, again: bytes) -> str:
    deadline = time.monotonic() + CAP_S
    with suppress(OSError, ConnectionClosed), sender.socket() as client:
        client.wire.sock.sendall(first)
        while time.monotonic() < deadline:
            client.wire.sock.sendall(again)
        return "still open"
    return "closed"


if __name__ == "__main__":
    main()
