"""A corpus: a manifest of clips, with optional `noise`, `rooms` and phone times beside it."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path

from webapp.audio import Floats
from webapp.audio.decoding import decode
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target, parse_target
from webapp.messages import InputError

UNKNOWN = 0
TEST_NOISES = ("cafe",)
REQUIRED = ("path", "split", "speaker", "pinyin")


@dataclass(frozen=True)
class Clip:
    """One row of a manifest. `tones` are those spoken, `UNKNOWN` where the manifest is open."""

    path: Path
    split: str
    kind: str
    speaker: str
    target: Target
    tones: tuple[int, ...]
    ratings: tuple[str, ...]

    @property
    def spellings(self) -> tuple[str, ...]:
        """Toneless pinyin for each syllable."""
        return tuple(syllable.spelling for syllable in self.target.syllables)

    def samples(self) -> Floats:
        """The audio. An error names the file."""
        try:
            return decode(self.path)
        except InputError as error:
            raise InputError("%(file)s: %(why)s", file=self.path, why=error) from None


@dataclass(frozen=True)
class Corpus:
    """The clips of a manifest, and the folder that it is in."""

    folder: Path
    clips: list[Clip]

    def split(self, name: str) -> list[Clip]:
        """The clips of one split."""
        return [clip for clip in self.clips if clip.split == name]

    def noises(self, *, held_out: bool) -> dict[str, Floats]:
        """The noises kept for testing, or those for training, by name."""
        paths = sorted(self.folder.glob("noise/*.flac"))
        return {
            p.stem: decode(p, limit_s=math.inf)
            for p in paths
            if (p.stem in TEST_NOISES) == held_out
        }

    def rooms(self) -> list[Floats]:
        """Impulse responses of real rooms. They are only for testing."""
        return [decode(path) for path in sorted(self.folder.glob("rooms/*.flac"))]


def read_corpus(manifest: Path) -> Corpus:
    """Read a manifest. Raises `InputError`, naming the line of a bad row."""
    try:
        lines = manifest.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError("%(file)s is not UTF-8 text.", file=manifest) from None
    rows = csv.DictReader(lines, delimiter="\t", restval="")
    if missing := [name for name in REQUIRED if name not in (rows.fieldnames or ())]:
        raise InputError(
            "%(file)s needs a tab-separated header with: %(names)s.",
            file=manifest,
            names=", ".join(missing),
        )
    clips = []
    for row in rows:
        try:
            if any(row[name].strip() for name in REQUIRED):
                clips.append(_clip(row, manifest.parent))
        except InputError as error:
            raise InputError(
                "%(file)s, line %(line)d: %(why)s", file=manifest, line=rows.line_num, why=error
            ) from None
    return Corpus(manifest.parent, clips)


def _clip(row: dict[str, str], folder: Path) -> Clip:
    target = parse_target(
        row["pinyin"], hanzi=row.get("hanzi", ""), citation=row.get("citation", "")
    )
    count = len(target.syllables)
    tones = row.get("tones", "").strip().replace("?", str(UNKNOWN))
    if tones and (len(tones) != count or not set(tones) <= set("012345")):
        raise InputError(
            "tones needs one of 1-5 or ? for each of %(count)d syllables.", count=count
        )
    return Clip(
        folder / row["path"].strip(),
        row["split"].strip(),
        row.get("kind", "").strip() or ("syllable" if count == 1 else "word"),
        row["speaker"].strip(),
        target,
        tuple(map(int, tones)) or _sure_tones(target),
        tuple(row.get("ratings", "").split()),
    )


def _sure_tones(target: Target) -> tuple[int, ...]:
    """The tones that a reading leaves in no doubt: sandhi may touch the others."""
    syllables = target.syllables
    following = [syllable.tone for syllable in syllables[1:]] + [UNKNOWN]
    return tuple(
        UNKNOWN
        if len(s.accepted) > 1
        or (s.tone == 3 and after in (3, NEUTRAL))
        or (after != UNKNOWN and s.spelling in ("yi", "bu"))
        else s.expected
        for s, after in zip(syllables, following, strict=True)
    )
