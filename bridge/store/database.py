"""Connections to the store. None is kept: one held across Hermes's restore would corrupt the file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

from bridge.errors import StoreError
from bridge.store import formats
from bridge.store.backups import back_up
from bridge.store.formats import FORMAT

__all__ = ["FORMAT", "Stamp", "Store", "transaction"]

Stamp = tuple[tuple[int, int, int], ...]
"""The inode, size and modification time of the file and of its -wal."""

BUSY_SECONDS = 10.0
_CLOCK_TICK_NS = 20_000_000

_REMEDIES = {
    "SQLITE_BUSY": "is locked by another program; wait for it or stop it, then try again",
    "SQLITE_NOTADB": "is not a SQLite database; set memory.path to Hermes's memory_store.db",
    "SQLITE_CORRUPT": "is damaged; stop Hermes and run `seraph-bridge restore`",
    "SQLITE_FULL": "cannot grow because the disk is full; free some space, then try again",
    "SQLITE_READONLY": "is read-only for this user; check the permissions of the file and its folder",
    "SQLITE_CANTOPEN": "cannot be opened; check memory.path and the permissions of the file and its folder",
    "SQLITE_IOERR": "met a disk error; check the disk and its free space, then try again",
}


@contextmanager
def transaction(db: Connection, *, write: bool) -> Iterator[None]:
    # A transaction that starts by reading cannot write once the host has, so take the lock at the start.
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


class Store:
    def __init__(self, path: Path, backups: Path | None) -> None:
        """`backups` is where a copy goes before our first write; a scratch store needs none."""
        self.path = path.absolute()
        self._backups = backups

    def create(self) -> None:
        """Make an empty file if there is none; the first connection gives it its tables."""
        try:
            if not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(
                f"The store {self.path} cannot be created: {error.strerror}; check memory.path."
            ) from None

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection that assumes nothing about the file's tables."""
        try:
            uri = f"{self.path.as_uri()}?mode=rw"
            with closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                # One undecodable row must not stop the rest.
                db.text_factory = lambda data: data.decode(errors="replace")
                yield db
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    @contextmanager
    def session(self) -> Iterator[Connection]:
        """A connection for several transactions, with our tables in place."""
        with self.connect() as db:
            if formats.version(db, self.path) != FORMAT:
                self._upgrade(db)
            yield db

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.session() as db, transaction(db, write=False):
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.session() as db, transaction(db, write=True):
            yield db

    def stamp(self) -> Stamp:
        """Changes whenever the store is written or replaced."""
        stamps = []
        for path in (self.path, Path(f"{self.path}-wal")):
            try:
                stat = path.stat()
            except OSError:
                continue
            if stat.st_size:  # merely reading leaves an empty -wal
                stamps.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
        return tuple(stamps)

    def firm_stamp(self) -> Stamp | None:
        """The stamp, unless it is so fresh that another write could still get the same time."""
        stamp = self.stamp()
        return stamp if all(abs(time.time_ns() - mtime) > _CLOCK_TICK_NS for _, _, mtime in stamp) else None

    def _upgrade(self, db: Connection) -> None:
        if formats.is_blank(db):
            db.execute("PRAGMA journal_mode = WAL")
        elif self._backups:
            back_up(self.path, self._backups, f"before-format-{FORMAT}")
        with transaction(db, write=True):
            formats.upgrade(db, self.path)

    def _explain(self, error: sqlite3.DatabaseError) -> StoreError:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code == "SQLITE_CANTOPEN" and not self.path.exists():
            return StoreError(
                f"There is no store at {self.path}; check memory.path, or `add` a fact to start one."
            )
        remedy = _REMEDIES.get(code, f"failed ({error}); run `seraph-bridge doctor`")
        return StoreError(f"The store {self.path} {remedy}.")
