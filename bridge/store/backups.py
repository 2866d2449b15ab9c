"""Copies of the store, made and put back through SQLite's backup API, which is safe beside a live host."""

import glob
import sqlite3
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

from bridge.config import Settings
from bridge.errors import StoreError

BUSY_SECONDS = 10
_PAGES_AT_A_TIME = 4096
_ABANDONED_SECONDS = 3600


def state_folder(store_path: Path) -> Path:
    """For what must outlive a restored or damaged store: backups, locks and the daemon's health."""
    real = store_path.resolve()
    return real.with_name(f"{real.name}.bridge")


def backup_folder(settings: Settings, store_path: Path) -> Path:
    return Path(settings.backup.folder) if settings.backup.folder else state_folder(store_path) / "backups"


def back_up(store_path: Path, folder: Path, label: str, stop: Event | None = None) -> Path:
    """A verified copy that only its owner can read. It gets its name only once it is whole."""
    target = folder / f"{store_path.stem}-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{label}.db"
    partial = target.with_suffix(".partial")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _drop_abandoned(store_path, folder)
        partial.touch(mode=0o600)
        try:
            with closing(_connect(partial)) as copy:
                with closing(_connect(store_path)) as source:
                    _copy(source, copy, stop)
                copy.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal to lose
                _verify(copy, stop)
            partial.rename(target)
        finally:
            partial.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        remedy = (
            "Run `seraph-bridge restore`" if _is_damage(error) else "Check that folder and its free space"
        )
        raise StoreError(f"Cannot back up {store_path} to {folder}: {cause}. {remedy}.") from None
    return target


def backups_of(store_path: Path, folder: Path, label: str = "*") -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob(f"{glob.escape(store_path.stem)}-????????T??????.??????Z-{label}.db"))


def rotate(store_path: Path, folder: Path, label: str, keep: int) -> None:
    for old in backups_of(store_path, folder, label)[:-keep]:
        old.unlink(missing_ok=True)


def _drop_abandoned(store_path: Path, folder: Path) -> None:
    for leftover in folder.glob(f"{glob.escape(store_path.stem)}-*Z-*.partial*"):
        with suppress(FileNotFoundError):  # another process may be finishing it
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                leftover.unlink()


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)


def _copy(source: sqlite3.Connection, target: sqlite3.Connection, stop: Event | None = None) -> None:
    def check(status: int, _left: int, _total: int) -> None:
        # Left to itself, Python waits for a lock for ever.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise sqlite3.OperationalError("database is locked")
        if stop and stop.is_set():
            raise sqlite3.OperationalError("interrupted")

    # Within one snapshot, the host's writes do not make the copy start again.
    source.execute("BEGIN")
    source.execute("SELECT count(*) FROM sqlite_master").fetchone()
    source.backup(target, pages=_PAGES_AT_A_TIME, progress=check)


def _verify(db: sqlite3.Connection, stop: Event | None = None) -> None:
    db.set_progress_handler(stop.is_set if stop else None, 10_000)
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"it fails the integrity check ({verdict.splitlines()[-1]})")


def _is_damage(error: Exception) -> bool:
    """Locks, full disks and permissions raise a subclass."""
    return type(error) is sqlite3.DatabaseError
