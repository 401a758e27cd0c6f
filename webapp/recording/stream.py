"""An attempt streamed over a socket: `start`, `audio` many times, `finish`.

Each event is answered in its acknowledgement.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Flask, request
from flask_socketio import SocketIO

from webapp.accounts.identity import require_account
from webapp.audio import MAX_RECORDING_S, SAMPLE_RATE
from webapp.audio.pcm import SAMPLE_BYTES, from_pcm
from webapp.messages import N_, InputError
from webapp.recording.submissions import Submitted, read_submission
from webapp.server import capacity, live_pitch
from webapp.server.live_pitch import MAX_CHUNK_BYTES
from webapp.server.scoring_pool import require_room, scoring_pool
from webapp.web.errors import MALFORMED, UNAVAILABLE, unavailable
from webapp.web.language import explain
from webapp.web.transactions import commit

NAMESPACE = "/attempts"
MAX_RECORDING_BYTES = MAX_RECORDING_S * SAMPLE_RATE * SAMPLE_BYTES
RECORDING = "tonetrace.recording"  # Its key in the socket's WSGI environment.

Reply = dict[str, Any]


@dataclass
class LiveRecording:
    """An attempt under way."""

    submission: Submitted
    spellings: tuple[str, ...]
    shows_pitch: bool
    brisk: bool
    key: int = field(default_factory=count().__next__)  # It deals them out among the processes.
    pcm: bytearray = field(default_factory=bytearray)
    utterance: slice = field(default_factory=lambda: slice(0, None))

    def hear(self, chunk: bytes) -> Reply:
        """Add a chunk, and give its pitch and whether the speaker has finished."""
        call, key = scoring_pool.call, self.key
        with scoring_pool.together(key):
            heard = call(live_pitch.add_chunk, key, len(self.pcm), chunk) if self.pcm else None
            heard = heard or call(
                live_pitch.begin, key, self.spellings, self.brisk, bytes(self.pcm), chunk
            )
        self.pcm += chunk
        self.utterance = heard.utterance
        return {
            "f0_hz": heard.f0_hz if self.shows_pitch else [None] * len(heard.f0_hz),
            "speech_start_s": heard.speech_start_s,
            "finished": heard.finished,
        }

    def judge(self) -> Reply:
        """In the process that tracked it, which has measured it in its last pause."""
        with capacity.verdicts.turn(), scoring_pool.together(self.key):
            outcome = self.submission.judge(from_pcm(self.pcm), self.utterance).to_json()
            commit()
        return outcome


def init_app(app: Flask) -> None:
    """Listen for attempts, one at a time on each socket.

    Only a good `start` or `audio` puts the recording back, so any error ends the attempt.
    """
    socketio: SocketIO = app.extensions["socketio"]
    for event in ("start", "finish", "cancel"):
        socketio.on_event(event, partial(_answer, event), namespace=NAMESPACE)

    def on_audio(sid: str, *args: object) -> Reply:
        """Outside Flask, whose request context would add a third to a chunk's cost."""
        environ = socketio.server.get_environ(sid, NAMESPACE)
        try:
            return _take_chunk(environ, args)
        except InputError as error:
            with environ["flask.app"].request_context(environ):
                return _failure(error)

    socketio.server.on("audio", on_audio, namespace=NAMESPACE)


def _answer(event: str, *args: object) -> Reply:
    recording: LiveRecording | None = request.environ.pop(RECORDING, None)
    try:
        match event, args:
            case "start", [dict(message)]:
                return _start(message)
            case "finish", [] if recording:
                return recording.judge()
            case "cancel", []:
                return {}
        raise InputError(MALFORMED)
    except InputError as error:
        return _failure(error)
    except UNAVAILABLE as error:
        return {"error": unavailable(error)}


def _failure(error: InputError) -> Reply:
    return {"error": explain(error), "refused": not isinstance(error, capacity.BusyError)}


def _start(message: dict[str, object]) -> Reply:
    require_room()
    require_account(message.get("account"))
    submission = read_submission(message)
    request.environ[RECORDING] = LiveRecording(
        submission, submission.spellings, submission.shows_pitch, message.get("brisk") is True
    )
    return {}


def _take_chunk(environ: WSGIEnvironment, args: tuple[object, ...]) -> Reply:
    """`offset` counts the samples before this chunk, so a gap or a repeat cannot go unseen."""
    match environ.pop(RECORDING, None), args:
        case LiveRecording() as recording, [int(offset), bytes(chunk)]:
            in_order = offset * SAMPLE_BYTES == len(recording.pcm)
        case _:
            raise InputError(MALFORMED)
    if not in_order or len(chunk) % SAMPLE_BYTES or not 0 < len(chunk) <= MAX_CHUNK_BYTES:
        raise InputError(MALFORMED)
    if len(recording.pcm) + len(chunk) > MAX_RECORDING_BYTES:
        raise InputError(N_("A recording can last %(limit)s seconds."), limit=MAX_RECORDING_S)
    progress = recording.hear(chunk)
    environ[RECORDING] = recording
    return progress
