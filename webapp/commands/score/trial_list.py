"""Read the list of recordings that `tonetrace score --list` takes."""

from dataclasses import dataclass
from pathlib import Path

from webapp.mandarin.target import Target, parse_target
from webapp.messages import N_, InputError
from webapp.tabular.listing import read_rows


@dataclass(frozen=True, order=True)
class Trial:
    """A recording and what it should say, as written. `path` is relative to `folder`.

    `stray` holds any cells of the row that lay beyond the header's last column.
    """

    path: str
    pinyin: str
    hanzi: str = ""
    citation: str = ""
    speaker: str = ""
    folder: Path = Path()
    stray: str = ""

    def file(self) -> Path:
        """The recording. A list written on Windows works elsewhere too."""
        if not self.path:
            raise InputError(N_("The row has no path."))
        return self.folder / self.path.replace("\\", "/")

    def target(self) -> Target:
        """What the recording should say."""
        if self.stray:
            raise InputError(
                N_("The row has more cells than the header: “%(cells)s”."), cells=self.stray
            )
        return parse_target(self.pinyin or self.hanzi, hanzi=self.hanzi, citation=self.citation)


def read_trials(path: Path) -> list[Trial]:
    """The trials of a list, in its order."""
    rows = read_rows(path, ("path", "pinyin"), ("hanzi", "citation", "speaker"))
    return [Trial(**row.cells, folder=path.parent, stray=row.stray) for row in rows]
