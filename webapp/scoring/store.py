"""Trained models on disk: one archive of plain arrays each."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from webapp.audio import Floats
from webapp.messages import N_, InputError
from webapp.paths import shipped_folder


@dataclass(frozen=True)
class ModelStore:
    """A folder of models, each read at first use."""

    folder: Path
    _loaded: dict[str, dict[str, Floats]] = field(default_factory=dict, compare=False, repr=False)

    def __getitem__(self, name: str) -> dict[str, Floats]:
        if name not in self._loaded:
            with np.load(self._existing(f"{name}.npz")) as arrays:
                self._loaded[name] = {key: arrays[key].astype(np.float32) for key in arrays}
        return self._loaded[name]

    def save(self, name: str, arrays: dict[str, Floats]) -> None:
        """Write a model."""
        np.savez_compressed(self.folder / f"{name}.npz", allow_pickle=False, **arrays)
        self._loaded.pop(name, None)

    def speakers(self) -> list[str]:
        """The speakers that the models were trained on."""
        return self._existing("speakers.txt").read_text("utf-8").splitlines()

    def save_speakers(self, speakers: list[str]) -> None:
        """Record the speakers, so that no figure is ever measured on them."""
        (self.folder / "speakers.txt").write_text("\n".join(speakers) + "\n", "utf-8")

    def version(self) -> str:
        """A short digest of every model in the folder."""
        contents = b"".join(path.read_bytes() for path in sorted(self.folder.glob("*.npz")))
        return hashlib.sha256(contents).hexdigest()[:12]

    def _existing(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InputError(N_("There is no model file %(path)s."), path=self.folder / name)
        return self.folder / name


@cache
def installed_models() -> ModelStore:
    """The folder named by TONETRACE_MODELS, or else the models that come with Tonetrace."""
    return ModelStore(Path(os.environ.get("TONETRACE_MODELS") or shipped_folder("model_store")))
