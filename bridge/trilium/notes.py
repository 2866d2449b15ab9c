"""Notes and attributes as ETAPI describes them."""

import base64
import hashlib
import time
from datetime import datetime

from msgspec import Struct, field


class Attribute(Struct, frozen=True, rename="camel", gc=False):
    id: str = field(name="attributeId")
    note_id: str
    """The owner: an ancestor or a template, if the attribute is inherited."""
    type: str
    """`label` or `relation`."""
    name: str
    value: str = ""
    inheritable: bool = field(name="isInheritable", default=False)
    modified: str = field(name="utcDateModified", default="")


class Note(Struct, frozen=True, gc=False):
    id: str = field(name="noteId")
    title: str
    type: str
    mime: str
    blob_id: str = field(name="blobId")
    protected: bool = field(name="isProtected")
    created: str = field(name="utcDateCreated")
    modified: str = field(name="utcDateModified")
    """Moves with the title and the content, but not with attributes."""
    parents: tuple[str, ...] = field(name="parentNoteIds")
    children: tuple[str, ...] = field(name="childNoteIds")
    attributes: tuple[Attribute, ...]
    """Inherited ones included."""

    @property
    def own_attributes(self) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.note_id == self.id]

    @property
    def age(self) -> float:
        """Seconds since `modified`; too few if Trilium's clock is ahead of ours."""
        return time.time() - datetime.fromisoformat(self.modified).timestamp()

    def label(self, name: str) -> Attribute | None:
        """The note's own label of that name."""
        return next((each for each in self.own_attributes if (each.type, each.name) == ("label", name)), None)

    def has_label(self, name: str) -> bool:
        """Whether a search for `#name` would find the note: inherited labels count, and case does not."""
        return any(each.type == "label" and each.name.lower() == name.lower() for each in self.attributes)


def blob_id(content: str) -> str:
    """What Trilium calls this content, so that it can be compared without being fetched."""
    return base64.b64encode(hashlib.sha512(content.encode()).digest()[:15], b"XY").decode()
