"""What reading facts and describing entities have in common."""

from collections.abc import Collection
from sqlite3 import Connection
from typing import Any, Protocol

from msgspec import Struct

from bridge.extract.prompts import Task


class Item(Struct, frozen=True):
    """One thing to ask about: a fact, a piece of a long one, or an entity."""

    key: str
    """The text's hash, or the entity's uid."""
    payload: dict[str, Any]
    part: int = 0


class Job(Protocol):
    """One pass over the work that is owed. Each key is handed out once."""

    task: Task
    done: int

    def remaining(self, db: Connection) -> int:
        """How many are owed, those that are handed out included."""

    def take(self, db: Connection, size: int) -> list[Item]:
        """The next batch; empty if there is none."""

    def context(self, db: Connection, items: Collection[Item]) -> dict[str, Any]:
        """The request's other keys."""

    def parse(self, answer: dict[str, Any]) -> Any:
        """An answer as a value, or None if it is useless."""

    def keep(self, db: Connection, item: Item, value: Any, model: str) -> None: ...

    def fail(self, db: Connection, item: Item, reason: str) -> None: ...

    def follow_up(self, *, last: bool) -> None:
        """Called outside any transaction, after answers were kept."""
