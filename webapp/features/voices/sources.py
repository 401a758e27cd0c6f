"""Where native recordings come from: a folder, or a web copy of the audio-cmn collection."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from webapp.mandarin import hanzi, lexicon
from webapp.mandarin.pinyin import FULL_TONES, SPELLINGS, read_pinyin
from webapp.messages import N_, InputError

DEFAULT_ADDRESS = (
    "https://raw.githubusercontent.com/hugolpz/audio-cmn/ff9ed3d0c631195bd2c06f39450f3264c7124040"
)
AUDIO_CMN_CREDIT = "Yue Tan, Chen Wang (audio-cmn, CC BY-SA)"
QUALITY = "64k"
SUFFIXES = {".wav", ".mp3", ".m4a", ".webm", ".ogg", ".opus", ".flac", ".amr"}
MAX_FILE_BYTES = 5_000_000
TIMEOUT_S = 20
RETRIES = Retry(total=3, backoff_factor=0.5, status_forcelist=(429, 502, 503), retry_after_max=60)


@dataclass(frozen=True)
class Source:
    """`files` maps a word or numbered pinyin to a function that reads its file, if there is one."""

    address: str
    credit: str
    files: dict[str, Callable[[], bytes | None]]


def open_source(address: str, credit: str = "") -> Source:
    """List what a folder or a web address may hold. No recording is read yet."""
    if re.match("https?://", address, re.IGNORECASE):
        return _web_source(address.rstrip("/"), credit or AUDIO_CMN_CREDIT)
    return _folder_source(Path(address).expanduser().resolve(), credit)


def _folder_source(folder: Path, credit: str) -> Source:
    if not folder.is_dir():
        raise InputError(N_("There is no folder at %(path)s."), path=folder)
    inner = folder / QUALITY if (folder / QUALITY).is_dir() else folder
    paths = {
        name: path
        for path in sorted(inner.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file() and (name := _name_of(path))
    }
    if not paths:
        raise InputError(
            N_("%(path)s has no recordings named like 妈妈.mp3 or ma1.mp3."), path=folder
        )
    if all(path.name.startswith("cmn-") for path in paths.values()):
        credit = credit or AUDIO_CMN_CREDIT
    files = {name: partial(_read, path) for name, path in paths.items()}
    return Source(str(folder), credit or folder.name, dict(files))


def _name_of(path: Path) -> str:
    """Simplified characters, or pinyin with numbers and no spaces; nothing for another name."""
    stem = unicodedata.normalize("NFC", path.stem).strip().removeprefix("cmn-")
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


def _web_source(address: str, credit: str) -> Source:
    """A plain file server has no index, so ask for our own words, the easiest first."""
    base = address if re.search(r"/\d+k(-abr)?\Z", address) else f"{address}/{QUALITY}"
    session = requests.Session()
    session.mount(base, HTTPAdapter(max_retries=RETRIES))
    syllables = [f"{spelling}{tone}" for spelling in sorted(SPELLINGS) for tone in FULL_TONES]
    words = [*(word.simplified for word in lexicon.everyday_words()), *lexicon.listed()]
    files = {
        name: partial(_download, session, f"{base}/{folder}/cmn-{name}.mp3")
        for folder, names in (("syllabs", syllables), ("hsk", words))
        for name in names
    }
    return Source(address, credit, dict(files))


def _download(session: requests.Session, url: str) -> bytes | None:
    try:
        with session.get(url, timeout=TIMEOUT_S, stream=True) as response:
            content = bytearray()
            for chunk in response.iter_content(65_536):
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    return None
            if response.status_code == requests.codes.not_found:
                return None
            response.raise_for_status()
            return bytes(content)
    except requests.RequestException as error:
        raise InputError(
            N_("%(url)s could not be fetched (%(cause)s). Try again to carry on from here."),
            url=url,
            cause=type(error).__name__ if error.response is None else error.response.status_code,
        ) from error
