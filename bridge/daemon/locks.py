"""One daemon for each store, and one process at a time paying the model and writing to Trilium."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.errors import BridgeError, StoreError
from bridge.store.backups import state_folder

_GLANCE_SECONDS = 0.5
"""Longer than `daemon_is_running` ever holds the lock."""

_REQUEST_SECONDS = 2.0
"""A request that is not renewed for this long is from a command that has gone."""


@contextmanager
def only_daemon(store_path: Path) -> Iterator[None]:
    lock = _lock(store_path, "daemon")
    if not _acquire(lock, _GLANCE_SECONDS):
        raise BridgeError(f"A daemon is already running on {store_path}; see `seraph-bridge status`.")
    try:
        yield
    finally:
        lock.release()


def daemon_is_running(store_path: Path) -> bool:
    if not state_folder(store_path).exists():
        return False
    lock = _lock(store_path, "daemon")
    if not _acquire(lock, 0.1):
        return True
    lock.release()
    return False


@contextmanager
def turn(store_path: Path, tell: Callable[[str], None]) -> Iterator[None]:
    """A command's turn at the work. A running daemon stands aside for it, and starts afresh afterwards."""
    lock, request = _lock(store_path, "work"), state_folder(store_path) / "request"
    if not _acquire(lock, 0):
        running = daemon_is_running(store_path)
        tell(f"Waiting for {'the daemon to stand aside' if running else 'another command to finish'}.")
        with _explained(request):
            while not _acquire(lock, 0.1):
                request.touch()
            request.unlink(missing_ok=True)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def turn_if_free(store_path: Path) -> Iterator[bool]:
    """The daemon's turn, which it takes only when no command has or wants one."""
    lock = _lock(store_path, "work")
    try:
        yield not turn_is_wanted(store_path) and _acquire(lock, 0)
    finally:
        lock.release()


def turn_is_wanted(store_path: Path) -> bool:
    with suppress(OSError):
        return abs(time.time() - (state_folder(store_path) / "request").stat().st_mtime) < _REQUEST_SECONDS
    return False


def _lock(store_path: Path, name: str) -> FileLock:
    return FileLock(state_folder(store_path) / f"{name}.lock")


def _acquire(lock: FileLock, seconds: float) -> bool:
    path = Path(lock.lock_file)
    with _explained(path):
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with suppress(Timeout):
            return bool(lock.acquire(seconds))
    return False


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"Cannot write {path}: {error.strerror}; run as the store's owner, and check the disk."
        ) from None
