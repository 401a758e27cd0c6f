"""A client that does what the practice page does, and times the answers.

Delays count from when a chunk was due, so a client that falls behind cannot flatter the server.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import Any

import requests
from websockets import Origin, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from webapp.audio.pcm import from_pcm
from webapp.audio.wav import wav
from webapp.commands.bench.site import Account
from webapp.commands.bench.words import CHUNK_S, CHUNK_SAMPLES, SpokenWord
from webapp.recording.stream import NAMESPACE

ANSWER_S = 5
RETRY_S = 4
RETRIES = 10
ATTACHMENT = {"_placeholder": True, "num": 0}


class NoAnswerError(Exception):
    """The server answered with an error, or hung up."""


BROKEN = (NoAnswerError, OSError, WebSocketException)  # A timeout is an OSError.


@dataclass
class TimedAttempt:
    """One attempt. `verdict_s` stays None if no verdict comes."""

    id: str = field(default_factory=lambda: secrets.token_hex(16))
    traces_s: list[float] = field(default_factory=list)
    verdict_s: float | None = None
    scored: bool = False
    waited: bool = False


class Speaker:
    """Streams over one socket, and uploads the recording if that fails."""

    def __init__(self, url: str, account: Account) -> None:
        self._url, self._account = url, account
        self._socket: ClientConnection | None = None
        self._replies: asyncio.Queue[tuple[float, dict[str, Any]]] = asyncio.Queue()
        self._ids = count()

    async def say(self, word: SpokenWord, start: float) -> TimedAttempt:
        """Begin to speak at the time `start`, and return once the verdict is in."""
        trial = TimedAttempt()
        attempt = {"id": trial.id, "prompt": word.prompt, "account": self._account.id}
        await sleep_until(start + CHUNK_S)
        try:
            answered, outcome = await self._stream(attempt, word, start, trial.traces_s)
            trial.verdict_s = answered - (start + len(trial.traces_s) * CHUNK_S)
        except BROKEN:
            trial.waited = True
            await self.hang_up()
            await sleep_until(stopped := start + len(word.chunks) * CHUNK_S)
            if not (outcome := await self._upload(attempt, word)):
                return trial
            trial.verdict_s = monotonic() - stopped
        trial.scored = outcome["status"] == "scored"
        return trial

    async def hang_up(self) -> None:
        """The next attempt connects again."""
        if socket := self._socket:
            self._socket = None
            socket.transport.abort()
            await self._reading

    async def _stream(
        self, attempt: dict[str, Any], word: SpokenWord, start: float, traces_s: list[float]
    ) -> tuple[float, dict[str, Any]]:
        socket = self._socket or await self._connect()
        await self._emit(socket, "start", attempt)
        sent: list[bytes] = []
        sending = asyncio.create_task(self._send(socket, word, start, sent))
        try:
            await self._reply()
            for _ in word.chunks:
                answered, progress = await self._reply()
                traces_s.append(answered - (start + (len(traces_s) + 1) * CHUNK_S))
                if progress["finished"]:
                    break
        finally:
            sending.cancel()
        await self._emit(socket, "finish")
        for _ in sent[len(traces_s) :]:
            await self._reply()
        return await self._reply()

    async def _send(
        self, socket: ClientConnection, word: SpokenWord, start: float, sent: list[bytes]
    ) -> None:
        with suppress(*BROKEN):  # The reader finds that out too.
            for index, chunk in enumerate(word.chunks):
                await sleep_until(start + (index + 1) * CHUNK_S)
                sent.append(chunk)
                await self._emit(socket, "audio", index * CHUNK_SAMPLES, ATTACHMENT)
                await socket.send(chunk)

    async def _emit(self, socket: ClientConnection, *event: object) -> None:
        kind = "451-" if ATTACHMENT in event else "42"
        await socket.send(f"{kind}{NAMESPACE},{next(self._ids)}{json.dumps(event)}")

    async def _connect(self) -> ClientConnection:
        self._socket = socket = await open_socket(self._url, self._account, NAMESPACE)
        self._replies = asyncio.Queue()
        self._reading = asyncio.create_task(self._read(socket))
        return socket

    async def _read(self, socket: ClientConnection) -> None:
        with suppress(*BROKEN):
            async for message in socket:
                if message == "2":
                    await socket.send("3")
                elif isinstance(message, str) and message.startswith("43"):
                    [reply] = json.loads(message[message.index("[") :])
                    self._replies.put_nowait((monotonic(), reply))
        self._replies.put_nowait((monotonic(), {"error": "closed"}))

    async def _reply(self) -> tuple[float, dict[str, Any]]:
        """The next acknowledgement and when it came. They keep the order of their events."""
        async with asyncio.timeout(ANSWER_S):
            answered, reply = await self._replies.get()
        if "error" in reply:
            raise NoAnswerError
        return answered, reply

    async def _upload(self, attempt: dict[str, Any], word: SpokenWord) -> dict[str, Any]:
        form = {"attempt": json.dumps(attempt), "live": "1"}
        files = {"audio": wav(from_pcm(b"".join(word.chunks)))}
        for _ in range(RETRIES):
            with suppress(requests.RequestException):
                response = await fetch(
                    "POST", f"{self._url}api/attempts", self._account, data=form, files=files
                )
                return dict(response.json())
            await asyncio.sleep(RETRY_S)
        return {}


async def open_socket(url: str, account: Account, namespace: str) -> ClientConnection:
    """A websocket that has asked to join a Socket.IO namespace."""
    socket = await connect(
        f"ws{url.removeprefix('http')}socket.io/?EIO=4&transport=websocket",
        origin=Origin(url.rstrip("/")),
        additional_headers=account.headers,
        proxy=None,
        ping_interval=None,
    )
    await socket.send(f"40{namespace},")
    return socket


async def fetch(method: str, url: str, account: Account, **body: Any) -> requests.Response:
    """An HTTP request that must succeed, past any proxy that the environment names."""

    def send() -> requests.Response:
        with requests.Session() as client:
            client.trust_env = False
            response = client.request(method, url, headers=account.headers, timeout=15, **body)
        response.raise_for_status()
        return response

    return await asyncio.to_thread(send)


async def sleep_until(time: float) -> None:
    """On the clock of `time.monotonic`."""
    await asyncio.sleep(time - monotonic())
