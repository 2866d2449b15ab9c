"""The ids of our notes and attributes. Ownership is decided by id, which a copy does not inherit.

A key says what a note shows: `entity:<uid>`, `fact:<uid>`, `type:server`, `month:2026-12`, `resync`.
"""

import hashlib

from bridge.mirror.shapes import Attr

_LETTERS = {"entity": "e", "fact": "f", "type": "t", "month": "m", "archive": "a"}
_KINDS = {letter: kind for kind, letter in _LETTERS.items()}


def digest(*parts: object, length: int = 14) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:length]


def subject(key: str) -> str:
    """The uid, type or month in a key."""
    return key.partition(":")[2]


def attribute_id(note_id: str, attr: Attr) -> str:
    return f"sb{digest(note_id, *attr)}"


class Ids:
    def __init__(self, mirror_id: str) -> None:
        self.mirror = mirror_id
        self.prefix = f"sb{mirror_id}"
        self.root = self.note("root")
        self.inbox = self.note("inbox")
        self.archive = self.note("archive")

    def note(self, key: str) -> str:
        return f"{self.prefix}{_LETTERS.get(key.partition(':')[0], 'p')}{digest(self.mirror, key)}"

    def entity(self, uid: str) -> str:
        return self.note(f"entity:{uid}")

    def fact(self, uid: str) -> str:
        return self.note(f"fact:{uid}")

    def owns(self, note_id: str) -> bool:
        return note_id.startswith(self.prefix)

    def kind(self, note_id: str) -> str:
        """entity, fact, type, month, archive or part; empty for someone else's note."""
        return _KINDS.get(note_id[len(self.prefix) :][:1], "part") if self.owns(note_id) else ""

    def is_shelf(self, note_id: str) -> bool:
        """Whether we alone decide which of our notes stand in this folder."""
        return self.kind(note_id) in ("type", "month", "archive")
