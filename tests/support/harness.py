"""A real server, a real browser, and recordings for its microphone. scripts/ uses these too."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import istft, stft
from simple_websocket import Client

from webapp.audio import SAMPLE_RATE
from webapp.audio.pcm import to_pcm
from webapp.audio.wav import wav as wav
from webapp.storage.location import FOLDER_VARIABLE, REDIS_VARIABLE, URL_VARIABLE

TONETRACE = Path(sys.executable).with_name("tonetrace")
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
INSECURE_HOST = "classroom.test"  # Chromium resolves it to loopback, but does not trust it.


def own_database(folder):
    """Settings that keep a test or a benchmark out of anyone's real data."""
    return {FOLDER_VARIABLE: str(folder), URL_VARIABLE: "", REDIS_VARIABLE: "", "TONETRACE_LAN": ""}


def new_attempt(text="ma2", **fields):
    return {"id": secrets.token_hex(16), "prompt": {"text": text, "reading": 0}} | fields


@contextmanager
def running_server(command=(TONETRACE, "serve", "--port", "0"), data=None, settings=(), **options):
    """Yield the server's process, with its address as `.url` and its data folder as `.data`."""
    with (
        TemporaryDirectory() as scratch,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            text=True,
            env=options.pop("env", os.environ) | own_database(data or scratch) | dict(settings),
            **options,
        ) as process,
    ):
        process.data = Path(data or scratch)
        try:
            printed = re.search(r"https?://\S+", process.stdout.readline())
            assert printed, "the server did not start"
            process.url = printed.group()
            yield process
        finally:
            process.terminate()


def find_chromium():
    names = ["chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("TONETRACE_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


def launch_chromium(playwright, microphone):
    """`microphone` is a WAV file, read whenever a page opens the device, or None for no device."""
    flags = [
        "--disable-gpu",
        "--mute-audio",
        f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
    ]
    if microphone:
        flags += [
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-audio-capture={microphone}%noloop",
        ]
    else:
        flags.append("--disable-audio-input")
    return playwright.chromium.launch(executable_path=find_chromium(), args=flags)


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def in_a_room(speech, before_s=0.6, after_s=3.0, noise_db=-65):
    """The speech with a wait on either side, over faint hiss."""
    samples = np.concatenate([silence(before_s), speech, silence(after_s)])
    hiss = np.random.default_rng(0).normal(0, 10 ** (noise_db / 20), len(samples))
    return (samples + hiss).astype(np.float32)


def vowel(seconds, start_hz=200, end_hz=None, gain=0.2):
    """A buzz that swells and fades, gliding evenly between two pitches."""
    f0_hz = np.geomspace(start_hz, end_hz or start_hz, round(seconds * SAMPLE_RATE))
    phase = 2 * np.pi * np.cumsum(f0_hz) / SAMPLE_RATE
    buzz = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 8))
    return (gain * buzz * np.hanning(len(buzz)) ** 0.5).astype(np.float32)


def whispered(speech):
    """The speech's changing spectrum on noise, so with no pitch."""
    spectrum = np.abs(stft(speech, nperseg=128)[2])
    envelope = uniform_filter1d(spectrum, 7, axis=0) * np.linspace(0, 1, len(spectrum))[:, None]
    noise = stft(np.random.default_rng(0).normal(size=len(speech)), nperseg=128)[2]
    samples = istft(envelope * noise, nperseg=128)[1]
    return (0.15 * samples / np.abs(samples).max()).astype(np.float32)


class AttemptSocket:
    """A client that speaks the wire protocol itself, so that it can also speak it badly."""

    def __init__(self, server_url, cookie="", namespace="/attempts", **options):
        self.namespace = namespace
        # This client leaves the port out of Host, which the origin must match.
        headers = {"Cookie": cookie, "Origin": server_url.rpartition(":")[0]}
        address = server_url.replace("http", "ws", 1)
        self.wire = Client.connect(
            f"{address}socket.io/?EIO=4&transport=websocket", headers=headers, **options
        )
        self.wire.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # Send before reading: the greeting may sit behind the handshake until more data comes.
        self.wire.send(f"40{namespace},")
        self._read(f"40{namespace},")

    def ask(self, event, *args):
        """Emit an event and return its acknowledgement. Bytes may be the last argument."""
        if args and isinstance(args[-1], bytes):
            packet = [event, *args[:-1], {"_placeholder": True, "num": 0}]
            self.wire.send(f"451-{self.namespace},1{json.dumps(packet)}")
            self.wire.send(args[-1])
        else:
            self.wire.send(f"42{self.namespace},1{json.dumps([event, *args])}")
        return json.loads(self._read(f"43{self.namespace},1"))[0]

    def next_event(self):
        """The name and arguments of what the server next emits."""
        return json.loads(self._read(f"42{self.namespace},"))

    def stream(self, samples, chunk=1280):
        """Send audio until the server has heard enough, and return each reply."""
        replies = []
        for offset in range(0, len(samples), chunk):
            replies.append(self.ask("audio", offset, to_pcm(samples[offset : offset + chunk])))
            if replies[-1].get("finished", True):
                break
        return replies

    def close(self):
        if self.wire.connected:
            self.wire.close()

    def _read(self, prefix):
        while not (message := self.wire.receive(timeout=30)).startswith(prefix):
            if message == "2":
                self.wire.send("3")
        return message.removeprefix(prefix)
