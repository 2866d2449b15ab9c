"""A number kept in the store and on the root. When the two differ, one side was restored from a backup.

It moves before each batch of writes and after the last, so no backup of either side, whenever it was taken,
shares a number with a later state of the other.
"""

import secrets
from sqlite3 import Connection

from bridge.errors import StoreError
from bridge.mirror.shapes import GENERATION
from bridge.store.database import Store
from bridge.store.sql import get_meta, set_meta
from bridge.trilium.client import Etapi
from bridge.trilium.notes import Attribute, Note

_NOW = "mirror_generation"
_NEXT = "mirror_generation_next"


def stored(db: Connection) -> str:
    return get_meta(db, _NOW) or ""


class Generation:
    def __init__(self, store: Store, etapi: Etapi) -> None:
        self._store, self._etapi = store, etapi
        self._root: str | None = None
        self._label: Attribute | None = None
        self.value: str | None = None
        """What both sides last agreed on; None until they have been compared."""

    def agrees(self, root: Note | None) -> bool:
        self._root, self._label = (root.id, root.label(GENERATION)) if root else (None, None)
        with self._store.read() as db:
            now, coming = stored(db), get_meta(db, _NEXT)
        # The number to come is recorded first, because the reply to its write may be lost.
        if self._label is None or self._label.value not in (now, coming):
            self.value = None
            return False
        self.value = now
        if self._label.value != now:
            self.accept()
        return True

    def accept(self) -> None:
        """Take Trilium's number, once our memory of the notes has been brought into line with it."""
        self.value = self._label.value if self._label else ""
        with self._store.write() as db:
            set_meta(db, _NOW, self.value)
            set_meta(db, _NEXT, None)

    def plant(self, root_id: str) -> None:
        """The root has just been created."""
        self._root, self._label = root_id, None

    def guard(self, db: Connection) -> None:
        if stored(db) != self.value:
            raise StoreError("The store was replaced while Trilium was being written; sync again.")

    def advance(self) -> None:
        if self._root is None:
            return
        count = (self.value or "").partition("-")[0]
        # Two histories can reach the same count after a restore.
        value = f"{int(count) + 1 if count.isdecimal() else 1}-{secrets.token_hex(4)}"
        with self._store.write() as db:
            self.guard(db)
            set_meta(db, _NEXT, value)
        label_id = self._label.id if self._label else f"sb{secrets.token_hex(7)}"
        label = Attribute(label_id, self._root, "label", GENERATION, value)
        if self._label:
            self._etapi.set_label(label_id, value)
        else:
            self._etapi.create_attribute(label)
        with self._store.write() as db:
            self.guard(db)
            set_meta(db, _NOW, value)
        self._label, self.value = label, value
