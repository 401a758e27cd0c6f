"""Where the files that ship with Tonetrace are."""

from pathlib import Path


def shipped_folder(name: str) -> Path:
    """`static`, `templates` or `model_store`: inside an installed package, else beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
