"""What the mirror is told, and what it reports. Cheap to import."""

from msgspec import Struct


class Dashboard(Struct, frozen=True):
    """What only the caller knows, for the Resync note. Nothing in it may move while the daemon is idle."""

    model: str = ""
    calls: int = 0
    tokens: int = 0
    faults: tuple[str, ...] = ()
    waiting_reason: str = ""
    failed: tuple[tuple[int, str], ...] = ()
    """Facts that the model could not read, each with the reason."""


class Outcome(Struct, frozen=True):
    created: int = 0
    updated: int = 0
    deleted: int = 0
    archived: int = 0
    decisions: int = 0
    held_deletions: int = 0
    held_edits: int = 0
    problems: tuple[str, ...] = ()
    """What was left undone, one line each."""

    @property
    def changed(self) -> int:
        return self.created + self.updated + self.deleted + self.archived

    def summary(self) -> str:
        counts = ((word, getattr(self, word)) for word in ("created", "updated", "deleted", "archived"))
        done = ", ".join(f"{count} {word}" for word, count in counts if count)
        return f"Trilium notes: {done}." if done else "Trilium is up to date."


class Removal(Struct, frozen=True):
    deleted: int
    kept: int
    """Notes that a person had added to, cloned or linked to, and the folders that hold them."""
