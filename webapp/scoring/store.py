"""Trained models on disk: archives of plain arrays, and the encoder in ONNX."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from webapp.audio import Floats
from webapp.messages import N_, InputError
from webapp.paths import shipped_folder

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

ENCODER = "encoder.onnx"
SPEAKERS = "speakers.txt"
_ARRAYS = ("aligner", "encoder_tones", "tones", "melodies", "xu", "tang_yin_gmm", "tang_yin_mlp")
SCORER_FILES = (ENCODER, *(f"{name}.npz" for name in _ARRAYS))


@dataclass(frozen=True)
class ModelStore:
    """A folder of models, each read at first use. What it lacks comes from the built-in ones."""

    folder: Path
    _loaded: dict[str, dict[str, Floats]] = field(default_factory=dict, compare=False, repr=False)

    def __getitem__(self, name: str) -> dict[str, Floats]:
        if name not in self._loaded:
            with np.load(self._file(f"{name}.npz")) as arrays:
                self._loaded[name] = {key: arrays[key].astype(np.float32) for key in arrays}
        return self._loaded[name]

    @cached_property
    def encoder(self) -> InferenceSession:
        """The encoder, on one thread: the cores go to other recordings."""
        import onnxruntime  # A process that never scores is spared its memory.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self._file(ENCODER), options)

    def save(self, name: str, arrays: dict[str, Floats]) -> None:
        """Write a model."""
        np.savez_compressed(self.folder / f"{name}.npz", allow_pickle=False, **arrays)
        self._loaded.pop(name, None)

    def speakers(self) -> list[str]:
        """The speakers that the scorer's models were trained on, borrowed ones included."""
        lists = {self._file(name).with_name(SPEAKERS) for name in SCORER_FILES}
        return sorted({name for path in lists for name in path.read_text("utf-8").splitlines()})

    def save_speakers(self, speakers: list[str]) -> None:
        """Record the speakers, so that no figure is ever measured on them."""
        (self.folder / SPEAKERS).write_text("\n".join(speakers) + "\n", "utf-8")

    def version(self) -> str:
        """A short digest of every model that the scorer uses."""
        digest = hashlib.sha256()
        for name in SCORER_FILES:
            digest.update(self._file(name).read_bytes())
        return digest.hexdigest()[:12]

    def _file(self, name: str) -> Path:
        # A mistyped or unmounted folder must not pass for one that merely lacks a newer model.
        if not any(self.folder.glob("*.npz")):
            raise InputError(N_("There is no model file %(path)s."), path=self.folder / name)
        own = self.folder / name
        return own if own.is_file() else shipped_folder("model_store") / name


@cache
def installed_models() -> ModelStore:
    """The folder named by TONETRACE_MODELS, or else the models that come with Tonetrace."""
    return ModelStore(Path(os.environ.get("TONETRACE_MODELS") or shipped_folder("model_store")))
