"""From keys to the notes that the graph asks for."""

from collections.abc import Collection, Iterator
from sqlite3 import Connection

from bridge.mirror import ledger
from bridge.mirror.pages import frame, maps
from bridge.mirror.pages.entity_notes import entity_notes
from bridge.mirror.pages.fact_notes import fact_notes
from bridge.mirror.pages.layout import Layout
from bridge.mirror.pages.resync_note import resync_note
from bridge.mirror.pages.review_notes import review_notes
from bridge.mirror.shapes import Wanted
from bridge.store.sql import column


def render(db: Connection, layout: Layout, keys: Collection[str]) -> dict[str, Wanted]:
    """A key that is left out has no note any more. A folder is given whether or not it is in use."""
    by_kind: dict[str, list[str]] = {}
    for key in keys:
        kind, _, subject = key.partition(":")
        by_kind.setdefault(kind, []).append(subject)
    asked = set(keys)
    return {note.key: note for note in _render(db, layout, by_kind) if note.key in asked}


def _render(db: Connection, layout: Layout, by_kind: dict[str, list[str]]) -> Iterator[Wanted]:
    yield from entity_notes(db, layout, by_kind.get("entity", ()))
    yield from fact_notes(db, layout, by_kind.get("fact", ()))
    for name in by_kind.get("type", ()):
        yield frame.type_folder(
            layout, name, is_new=not ledger.is_in_use(db, layout.ids.note(f"type:{name}"))
        )
    yield from (frame.month(layout, name) for name in by_kind.get("month", ()))
    yield from (note(layout) for key, note in frame.FIXED.items() if key in by_kind)
    if by_kind.keys() & {"map", "sources", "view", "hub", "search"}:
        yield from maps.fixed(layout) + maps.hubs(db, layout)
    if by_kind.keys() & {"review", "question", "decisions"}:
        yield from review_notes(db, layout)
    if "resync" in by_kind:
        yield resync_note(db, layout)


def part_keys(db: Connection, layout: Layout) -> list[str]:
    """The keys of all notes but entities, facts and their folders."""
    drawn = maps.fixed(layout) + maps.hubs(db, layout) + review_notes(db, layout)
    return [*frame.FIXED, "resync", *(note.key for note in drawn)]


def memory_keys(db: Connection) -> list[str]:
    entities = column(db, "SELECT 'entity:' || uid FROM bridge_entities WHERE provisional = 0")
    return entities + column(db, "SELECT 'fact:' || uid FROM bridge_facts ORDER BY fact_id")
