"""The copies that are made unasked, before a migration or a restore.

Nobody asked for them, so they must not outlast a deletion: each expires, and until then whatever
is deleted for good from the site is deleted from it too.
"""

import logging
from datetime import timedelta
from pathlib import Path
from threading import Lock

from sqlalchemy import URL, Engine, select
from sqlalchemy.exc import DatabaseError

from webapp.storage.base import now
from webapp.storage.copying import write_copy
from webapp.storage.deletions import repeat_deletions
from webapp.storage.engines import cause_of, explained, file_url, transaction
from webapp.storage.migrate import migrate
from webapp.storage.tables import Deletion

FOLDER = "safety-copies"
LIFETIME = timedelta(days=7)

log = logging.getLogger(__name__)
_tidying = Lock()


def migrate_safely(url: URL, folder: Path) -> None:
    """Bring a site up to date, after copying it if that changes anything."""
    with explained(f"Cannot open the database {url.database}"):
        migrate(url, before=lambda revision: safety_copy(url, folder, f"revision-{revision}"))


def safety_copy(url: URL, folder: Path, label: str, models: Path | None = None) -> Path:
    """Copy a database into the data folder. It replaces today's copy with the same label."""
    path = folder / FOLDER / f"{now():%Y-%m-%d}-{label}.sqlite3"
    with explained(f"Nothing was changed, because {url.database} cannot be copied to {path}"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_copy(url, path, models)
    return path


def tidy_copies(engine: Engine, folder: Path) -> None:
    """Remove the copies that have expired, and repeat the site's deletions in the others."""
    last_expired = f"{now() - LIFETIME:%Y-%m-%d}"
    with _tidying:
        for path in (folder / FOLDER).glob("????-??-??-*"):
            if path.name[: len(last_expired)] <= last_expired:
                path.unlink(missing_ok=True)
            elif path.suffix == ".sqlite3":
                _delete_from(path, engine)


def _delete_from(path: Path, engine: Engine) -> None:
    with engine.connect() as site:
        recent = site.execute(select(Deletion).where(Deletion.deleted_at > now() - LIFETIME)).all()
        try:
            with transaction(file_url(path)) as copy:
                repeat_deletions(copy, site, recent)
        except DatabaseError as error:
            path.unlink(missing_ok=True)
            log.warning("Removed %s, as nobody can be deleted from it: %s", path, cause_of(error))
