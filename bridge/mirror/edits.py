"""What a person did to a note of ours, told from what we did. Pure."""

from typing import Literal

from msgspec import Struct

from bridge.mirror.ids import Ids
from bridge.mirror.plan import is_ours
from bridge.mirror.shapes import MERGE_INTO, PREFIX, Attr, Record, Shape, attr_of
from bridge.trilium.notes import Note

BURST = 10
"""More edits than this in one look are likelier a script or an accident than a person's wishes."""

# Trilium makes these from a note's text, or gives them a meaning of its own.
_NOT_EDGES = {
    *("internalLink", "imageLink", "includeNoteLink", "relationMapLink", "includeMapLink"),
    *("template", "inherit", MERGE_INTO),
}


class Gesture(Struct, frozen=True):
    kind: Literal["retitle", "move", "link", "unlink"]
    record: Record
    value: str
    """The new title, the new folder's id, or the id of the relation's target."""
    relation: str = ""


def gestures(ids: Ids, record: Record, found: Note) -> list[Gesture]:
    """Differences that neither our last write nor a half-finished one explains."""
    if record.written is None or record.fate in ("gone", "kept") or found.protected:
        return []
    shapes = record.shapes
    made = []
    if ids.kind(found.id) == "entity":
        drawn = {attr for attr in map(attr_of, found.own_attributes) if _is_edge(ids, attr)}
        known = [{attr for attr in shape.attributes if _is_edge(ids, attr)} for shape in shapes]
        stale = {attr_of(each) for each in found.own_attributes if each.type == "relation" and is_ours(each)}
        made += [Gesture("unlink", record, a.value, a.name) for a in sorted(set.intersection(*known) - drawn)]
        made += [Gesture("link", record, a.value, a.name) for a in sorted(drawn.difference(stale, *known))]
        if not any(shape.parent in found.parents for shape in shapes):
            made.append(Gesture("move", record, _folder(ids, found)))
    if not record.has_title(found.title):
        made.append(Gesture("retitle", record, found.title))
    return made


def observed(ids: Ids, record: Record, found: Note) -> Shape:
    """The note as it stands. Once this is remembered, the gestures in it have been dealt with."""
    known = {attr for shape in record.shapes for attr in shape.attributes}
    is_entity = ids.kind(found.id) == "entity"
    attributes = [
        attr
        for attribute in found.own_attributes
        if (attr := attr_of(attribute)) in known or is_ours(attribute) or (is_entity and _is_edge(ids, attr))
    ]
    parents = [
        shape.parent for shape in record.shapes if shape.parent in found.parents or found.id == ids.root
    ]
    parent = parents[0] if parents else _folder(ids, found)
    blob = found.blob_id if record.wrote(found.blob_id) else ""
    return Shape(parent, found.title, found.type, blob, tuple(attributes))


def is_added_to(ids: Ids, record: Record, found: Note) -> bool:
    """Whether deleting the note would take with it a person's children, clones or attributes."""
    known = {attr for shape in record.shapes for attr in shape.attributes}
    theirs = [
        attribute
        for attribute in found.own_attributes
        if attr_of(attribute) not in known
        and not is_ours(attribute)
        and not attribute.name.startswith((PREFIX, "readOnly", "internalLink"))
    ]
    placed = [parent for parent in found.parents if not ids.owns(parent)] if found.id != ids.root else []
    return bool(theirs or placed or found.protected or not all(map(ids.owns, found.children)))


def _is_edge(ids: Ids, attr: Attr) -> bool:
    is_plain = attr.name not in _NOT_EDGES and ":" not in attr.name
    return attr.type == "relation" and is_plain and ids.kind(attr.value) == "entity"


def _folder(ids: Ids, found: Note) -> str:
    return max(found.parents, key=lambda parent: (ids.kind(parent) == "type", ids.owns(parent)), default="")
