"""A site's own scoring models are its data, so the database keeps a copy of their folder."""

from pathlib import Path

from sqlalchemy import Connection, delete, insert, select

from webapp.storage.tables import ModelFile

SUFFIXES = (".npz", ".onnx", ".txt", ".md")  # Weights, the list of speakers, and model cards.


def keep_models(connection: Connection, folder: Path) -> None:
    """Store the folder's models in place of any others. An empty folder changes nothing."""
    files = {path.name: path.read_bytes() for path in _models_in(folder)}
    if files and files != kept_models(connection):
        connection.execute(delete(ModelFile))
        rows = [{"name": name, "content": content} for name, content in files.items()]
        connection.execute(insert(ModelFile), rows)


def kept_models(connection: Connection) -> dict[str, bytes]:
    """Each file's name and content."""
    return {row.name: row.content for row in connection.execute(select(ModelFile))}


def write_models(files: dict[str, bytes], folder: Path) -> None:
    """Make these the folder's models. They work only as a set, so any others go."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / Path(name).name).write_bytes(content)
    for path in _models_in(folder):
        if path.name not in files:
            path.unlink()


def _models_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.suffix in SUFFIXES]
