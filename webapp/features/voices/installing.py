"""Copy a source's recordings into the database. Stopped at any point, it carries on from there."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

from sqlalchemy import delete, select
from sqlalchemy.orm.exc import StaleDataError

from webapp.audio.decoding import decode
from webapp.features.voices.sources import AskedToWaitError, Files, Source
from webapp.features.voices.tables import NativeRecording, Voice
from webapp.messages import N_, InputError
from webapp.server.background import start_job
from webapp.storage.base import now
from webapp.storage.database import db
from webapp.web.language import explain
from webapp.web.transactions import after_commit, commit

DOWNLOADS_AT_ONCE = 6
SAVE_EVERY_S = 0.5
BATCH = 60
HEARTBEAT_S = 10  # While waiting, show that the installation is alive, and see if it is still ours.
LONGEST_RECORDING_S = 10


def claim(source: Source) -> Voice:
    """The source's voice, marked as being installed, taken over from any other run."""
    voice = db.session.scalar(select(Voice).filter_by(address=source.address))
    if voice is None:
        voice = Voice(address=source.address, total=0, tried=0, installed=0)
    elif voice.tried >= voice.total:
        # Running a finished installation again looks afresh for what was missing.
        db.session.execute(delete(NativeRecording).filter_by(voice_id=voice.id, audio=None))
    voice.credit, voice.working_at, voice.failure = source.credit, now(), None
    db.session.add(voice)
    _save(db.session.flush)
    return voice


def install(voice: Voice, source: Source, report: Callable[[Voice], None]) -> list[str]:
    """Add what a claimed voice lacks, and return the names of files that were not usable audio."""
    _save(commit)
    unusable = []
    saved_at = 0.0

    def save() -> None:
        nonlocal saved_at
        saved_at, voice.working_at = time.monotonic(), now()
        _save(commit)
        report(voice)

    def wait(until: float) -> None:
        while (left_s := until - time.monotonic()) > 0:
            save()
            time.sleep(min(left_s, HEARTBEAT_S))

    db.session.autoflush = False  # Hold no write lock while waiting for a download.
    try:
        files = _listed(source, wait)
        done = set(db.session.scalars(select(NativeRecording.name).filter_by(voice_id=voice.id)))
        wanted = [name for name in files if name not in done]
        voice.total, voice.tried = len(files), len(files) - len(wanted)
        for name, audio, usable in _fetched(files, wanted, wait):
            kept = audio if usable else None
            db.session.add(NativeRecording(name=name, voice_id=voice.id, audio=kept))
            voice.tried += 1
            voice.installed += usable
            if audio is not None and not usable:
                unusable.append(name)
            if time.monotonic() - saved_at > SAVE_EVERY_S:
                save()
        if not voice.installed:
            raise InputError(
                N_("No usable recordings were found at %(address)s."), address=source.address
            )
    except InputError as error:
        voice.failure = explain(error)
        raise
    finally:
        if voice in db.session:
            voice.working_at = None
            _save(commit)
            report(voice)
    return unusable


def start_installing(source: Source) -> None:
    """Claim the voice and install it in the background. Its row shows progress and any failure."""
    voice_id = claim(source).id

    def job() -> None:
        with suppress(InputError):
            install(db.session.get_one(Voice, voice_id), source, lambda _voice: None)

    after_commit(lambda: start_job("Install a voice", job))


def _save(how: Callable[[], None]) -> None:
    try:
        how()
    except StaleDataError as error:
        db.session.close()
        raise InputError(
            N_("Someone else is installing or has removed these recordings.")
        ) from error


def _listed(source: Source, wait: Callable[[float], None]) -> Files:
    while True:
        try:
            return source.list_files()
        except AskedToWaitError as asked:
            wait(asked.until)


def _fetched(
    files: Files, names: list[str], wait: Callable[[float], None]
) -> Iterator[tuple[str, bytes | None, bool]]:
    """Each name with its file, and whether that is audio. Only a batch is in memory at once."""

    def fetch(name: str) -> tuple[str, bytes | None, bool] | AskedToWaitError:
        try:
            audio = files[name]()
        except AskedToWaitError as asked:
            return asked
        return name, audio, audio is not None and _is_audio(audio)

    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        while names:
            batch, put_off = names[:BATCH], {}
            for name, outcome in zip(batch, pool.map(fetch, batch), strict=True):
                if isinstance(outcome, AskedToWaitError):
                    put_off[name] = outcome.until
                else:
                    yield outcome
            wait(max(put_off.values(), default=0))
            names = [*put_off, *names[BATCH:]]


def _is_audio(audio: bytes) -> bool:
    try:
        decode(BytesIO(audio), limit_s=LONGEST_RECORDING_S)
    except InputError:
        return False
    return True
