"""Where native recordings come from: a folder, or a web copy of the audio-cmn collection."""

import re
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.pinyin import FULL_TONES, NEUTRAL, SPELLINGS, read_pinyin
from webapp.messages import N_, InputError

DEFAULT_ADDRESS = (
    "https://raw.githubusercontent.com/hugolpz/audio-cmn/ff9ed3d0c631195bd2c06f39450f3264c7124040"
)
AUDIO_CMN_CREDIT = "Yue Tan, Chen Wang (audio-cmn, CC BY-SA)"
QUALITY = "64k"
SUFFIXES = {".wav", ".mp3", ".m4a", ".webm", ".ogg", ".opus", ".flac", ".amr"}
MAX_FILE_BYTES = 5_000_000
TIMEOUT_S = 20
# The collection's own lists of what it has, by the folder that holds the files.
INDEXES = {
    "hsk": "lists/cmn-audios_words.txt",
    "syllabs": "lists/pin1yin1-syllables-all-by-tones.txt",
}
# For a passing fault. A request to wait is not slept through here, but stops every download.
RETRIES = Retry(
    3, backoff_factor=0.5, status_forcelist=(502, 504), respect_retry_after_header=False
)
FIRST_WAIT_S = 60  # When the server does not say how long. It doubles with each refusal in a row.
MOST_WAITS = 6  # In a row: with no time given, that is about an hour in all.
LONGEST_WAIT_S = 2 * 3600

# For each word or numbered pinyin, a function that reads its file, if there is one.
type Files = dict[str, Callable[[], bytes | None]]


class AskedToWaitError(Exception):
    """The server wants no request before `until`, on the clock of `time.monotonic`."""

    def __init__(self, until: float) -> None:
        self.until = until


@dataclass(frozen=True)
class Source:
    """Recordings to install. Listing or reading them may raise `AskedToWaitError`."""

    address: str
    credit: str
    list_files: Callable[[], Files]


def open_source(address: str, credit: str = "") -> Source:
    """The source at a folder or a web address. Nothing is fetched yet."""
    if re.match("https?://", address, re.IGNORECASE):
        address = address.rstrip("/")
        files = partial(_web_files, address, _Server(address))
        return Source(address, credit or AUDIO_CMN_CREDIT, files)
    return _folder_source(Path(address).expanduser().resolve(), credit)


def _folder_source(folder: Path, credit: str) -> Source:
    if not folder.is_dir():
        raise InputError(N_("There is no folder at %(path)s."), path=folder)
    inner = folder / QUALITY if (folder / QUALITY).is_dir() else folder
    paths = {
        name: path
        for path in sorted(inner.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file() and (name := _name_of(path.stem))
    }
    if not paths:
        raise InputError(
            N_("%(path)s has no recordings named like 妈妈.mp3 or ma1.mp3."), path=folder
        )
    if all(path.name.startswith("cmn-") for path in paths.values()):
        credit = credit or AUDIO_CMN_CREDIT
    files: Files = {name: partial(_read, path) for name, path in paths.items()}
    return Source(str(folder), credit or folder.name, lambda: files)


def _name_of(stem: str) -> str:
    """Simplified characters, or pinyin with numbers and no spaces; nothing for another name."""
    stem = unicodedata.normalize("NFC", stem).strip().removeprefix("cmn-")
    if stem.startswith((".", "_")):
        return ""
    if not hanzi.CHARACTER.sub("", stem):
        return hanzi.simplified(stem)
    try:
        return "".join(f"{spelling}{tone}" for spelling, tone, _ in read_pinyin(stem))
    except InputError:
        return ""


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.stat().st_size <= MAX_FILE_BYTES else None
    except OSError as error:
        raise InputError(
            N_("%(path)s cannot be read: %(cause)s."), path=path, cause=error.strerror
        ) from error


def _web_files(address: str, server: _Server) -> Files:
    """The files that the collection lists, the commonest first.

    A copy that has left the lists behind is asked for our own words and syllables.
    """
    root = re.sub(r"/\d+k(-abr)?\Z", "", address)
    quality = address.removeprefix(f"{root}/") if root != address else QUALITY
    own = {
        "hsk": list(lexicon.listed()),
        "syllabs": [f"{spelling}{tone}" for spelling in sorted(SPELLINGS) for tone in FULL_TONES],
    }
    files: Files = {}
    for folder, index in INDEXES.items():
        listing = server.get(f"{root}/{index}")
        stems = own[folder] if listing is None else listing.decode("utf-8-sig", "replace").split()
        for stem in stems:
            # The list still has the lone neutral syllables, whose files were withdrawn.
            if (name := _name_of(stem)) and not name.endswith(str(NEUTRAL)):
                files[name] = partial(server.get, f"{root}/{quality}/{folder}/cmn-{stem}.mp3")
    commonest = (
        name
        for word in lexicon.everyday_words()
        for name in (word.simplified, *word.reading.split())
    )
    return {name: files[name] for name in commonest if name in files} | files


class _Server:
    """A web server that several threads ask. Once it tells one of them to wait, they all do."""

    def __init__(self, address: str) -> None:
        self._session = requests.Session()
        self._session.mount(f"{urlsplit(address).scheme}://", HTTPAdapter(max_retries=RETRIES))
        self._lock = Lock()
        self._until = 0.0
        self._waits = 0

    def get(self, url: str) -> bytes | None:
        """The file, or None if it is missing or too large."""
        if time.monotonic() < self._until:
            raise AskedToWaitError(self._until)
        try:
            with self._session.get(url, timeout=TIMEOUT_S, stream=True) as response:
                if _asks_to_wait(response):
                    raise AskedToWaitError(self._end_of_wait(response))
                self._waits = 0
                content = bytearray()
                for chunk in response.iter_content(65_536):
                    content += chunk
                    if len(content) > MAX_FILE_BYTES:
                        return None
                if response.status_code == HTTPStatus.NOT_FOUND:
                    return None
                response.raise_for_status()
                return bytes(content)
        except requests.RequestException as error:
            raise InputError(
                N_("%(url)s could not be fetched (%(cause)s). Try again to carry on from here."),
                url=url,
                cause=type(error).__name__
                if error.response is None
                else error.response.status_code,
            ) from error

    def _end_of_wait(self, response: requests.Response) -> float:
        with self._lock:
            # Requests that were already on their way are refused too, and are the same wait.
            self._waits += time.monotonic() >= self._until
            try:
                seconds = Retry().parse_retry_after(response.headers["Retry-After"])
            except KeyError, InvalidHeader:
                seconds = FIRST_WAIT_S * 2 ** max(self._waits - 1, 0)
            if self._waits > MOST_WAITS or seconds > LONGEST_WAIT_S:
                raise InputError(
                    N_("The server keeps asking for a pause. Try later to carry on from here.")
                )
            self._until = max(self._until, time.monotonic() + max(seconds, 1))
            return self._until


def _asks_to_wait(response: requests.Response) -> bool:
    """GitHub also refuses with 403 when it limits a client, and then says for how long."""
    is_busy = response.status_code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
    return is_busy or (not response.ok and "Retry-After" in response.headers)
