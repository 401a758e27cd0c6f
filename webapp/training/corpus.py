"""A corpus: a manifest of clips, with optional `noise`, `rooms` and phone times beside it."""

import math
from dataclasses import dataclass
from pathlib import Path

from webapp.audio import Floats
from webapp.audio.decoding import decode
from webapp.mandarin.pinyin import NEUTRAL
from webapp.mandarin.target import Target, parse_target
from webapp.messages import InputError
from webapp.tabular.listing import read_rows

UNKNOWN = 0
SPLITS = ("train", "dev", "test")
TEST_NOISES = ("cafe",)
REQUIRED = ("path", "split", "speaker", "pinyin")
OPTIONAL = ("hanzi", "citation", "tones", "kind", "ratings")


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
        return self.target.spellings

    @property
    def groups(self) -> tuple[str, str]:
        """Its speaker, and its source: the folder that it is in."""
        return self.speaker, self.path.parent.name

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
    clips = []
    for row in read_rows(manifest, REQUIRED, OPTIONAL):
        try:
            clips.append(_clip(row.cells, manifest.parent))
        except InputError as error:
            raise InputError(
                "%(file)s, line %(line)d: %(why)s", file=manifest, line=row.number, why=error
            ) from None
    return Corpus(manifest.parent, clips)


def _clip(row: dict[str, str], folder: Path) -> Clip:
    target = parse_target(row["pinyin"], hanzi=row["hanzi"], citation=row["citation"])
    if (split := row["split"].lower()) not in SPLITS:
        raise InputError("split is “%(split)s”, but must be train, dev or test.", split=split)
    count = len(target.syllables)
    tones = row["tones"].replace("?", str(UNKNOWN))
    if tones and (len(tones) != count or not set(tones) <= set("012345")):
        raise InputError(
            "tones needs one of 1-5 or ? for each of %(count)d syllables.", count=count
        )
    return Clip(
        folder / row["path"],
        split,
        row["kind"] or ("syllable" if count == 1 else "word"),
        row["speaker"],
        target,
        tuple(map(int, tones)) or _sure_tones(target),
        tuple(row["ratings"].split()),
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
