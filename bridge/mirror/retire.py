"""Notes that the graph no longer asks for. Deleting one destroys its children and the links to it."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection

from bridge.core.refresh import is_settled
from bridge.mirror import board, ledger
from bridge.mirror.apply import edited_body, look
from bridge.mirror.edits import is_added_to, observed
from bridge.mirror.ids import Ids, subject
from bridge.mirror.pages import markup
from bridge.mirror.pages.layout import READ_ONLY, Layout
from bridge.mirror.pages.markup import link, tag
from bridge.mirror.pages.ties import portraits_near
from bridge.mirror.plan import Change, is_braked, is_ours, steps_to
from bridge.mirror.run import Run
from bridge.mirror.shapes import Record, Wanted
from bridge.store import views
from bridge.store.sql import EACH, column, listed
from bridge.trilium.notes import Note

_BATCH = 50
"""Their ids go into one address, which a proxy may limit to 8 KB."""


def retire(run: Run, *, force: bool) -> bool:
    """Returns whether any note was retired."""
    ids = run.layout.ids
    with run.ctx.store.read() as db:
        gone = [note_id for note_id in ledger.with_fate(db, "gone") if note_id not in run.skipped]
        # A half-derived graph lacks entities that are about to return.
        if gone and (not is_settled(db) or ledger.has_queued(db)):
            return False
        held = {note_id for note_id in gone if ids.kind(note_id) in ("entity", "fact")}
        if force or not held or not is_braked(len(held), ledger.count_memories(db, ids)):
            held = set()
    board.post(run.ctx.store, held_deletions=len(held))
    # Entities first, because they are what points at other notes.
    doomed = sorted(set(gone) - held)
    linked: set[str] | None = None
    for start in range(0, len(doomed), _BATCH):
        if run.is_stopped:
            return False
        batch = doomed[start : start + _BATCH]
        if linked is None and _may_be_linked(run, batch):
            linked = linked_by_people(ids, run.etapi.search("note.relationCountIncludingLinks > 0"))
        _retire(run, batch, linked or ())
    return bool(doomed)


def linked_by_people(ids: Ids, notes: Iterable[Note]) -> set[str]:
    return {
        attribute.value
        for note in notes
        for attribute in note.own_attributes
        if attribute.type == "relation"
        and not is_ours(attribute)
        and not (attribute.name == "internalLink" and ids.owns(note.id))
    }


def _may_be_linked(run: Run, note_ids: Collection[str]) -> bool:
    """ETAPI cannot say who points at a note, but it can say whether anyone does."""
    among = " or ".join(f"note.noteId = '{note_id}'" for note_id in note_ids)
    found = run.etapi.search(f"note.targetRelationCountIncludingLinks > 0 and ({among})")
    return any([note.id in note_ids for note in found])  # noqa: C419  (the reply must be read to its end)


def _retire(run: Run, note_ids: Collection[str], linked: Collection[str]) -> None:
    ids, found = run.layout.ids, look(run.etapi, note_ids)
    with run.ctx.store.read() as db:
        records = ledger.records(db, note_ids)
        archived = set(ledger.with_fate(db, "kept"))
        keepsakes = {note.id: _keepsake(db, run.layout, records[note.id], note) for note in found.values()}
    changes, protected = [], []
    for note in found.values():
        record, keepsake = records[note.id], keepsakes[note.id]
        children = [child for child in note.children if run.plan is None or child not in run.plan]
        if ids.is_shelf(note.id) and any(ids.owns(child) and child not in archived for child in children):
            run.skipped.add(note.id)  # someone has just dragged a note of ours into it
        elif note.protected:
            protected.append(keepsake)
        elif (
            children
            or note.id in linked
            or is_added_to(ids, record, note)
            or edited_body(run.etapi, record, note)
        ):
            changes.append(
                Change("archive", keepsake, record, note, steps_to(ids, keepsake.shape, record, note))
            )
        else:
            as_it_is = Wanted(record.key, note.id, observed(ids, record, note))
            changes.append(Change("delete", as_it_is, record, note))
    done = run.carry_out(changes)
    absent = set(note_ids) - set(found)
    with run.ctx.store.write() as db:
        run.generation.guard(db)
        ledger.forget_relations_to(db, ids, absent)
        ledger.drop(db, [*absent, *(change.wanted.id for change in done if change.action == "delete")])
        ledger.finish(
            db, protected + [change.wanted for change in done if change.action == "archive"], "kept"
        )
        _mark_effects(db, run.layout, records.values())


def _mark_effects(db: Connection, layout: Layout, retired: Iterable[Record]) -> None:
    """The folders that they stood in, and the portraits that spoke of them."""
    shapes = [shape for record in retired for shape in record.shapes]
    targets = listed(attr.value for shape in shapes for attr in shape.attributes if attr.type == "relation")
    keys = column(db, f"SELECT key FROM bridge_notes WHERE note_id IN {EACH}", targets)
    near = map(layout.ids.entity, portraits_near(db, layout, [subject(key) for key in keys]))
    ledger.mark_known(db, [*near, *(s.parent for s in shapes if layout.ids.is_shelf(s.parent))], ledger.LAST)


def _keepsake(db: Connection, layout: Layout, record: Record, note: Note) -> Wanted:
    """The note as it will stand in Archive: without our text, which may be of a fact that was forgotten."""
    words, kind = layout.words, layout.ids.kind(note.id)
    body = markup.paragraph(words("retired"))
    successor = views.entity_named(db, note.title) if kind == "entity" else None
    if successor and not successor.provisional:
        body += tag("p", words.html("successor", name=link(layout.ids.entity(successor.uid), successor.name)))
    title = words("removed_fact") if kind == "fact" else note.title
    wanted = layout.note(record.key, "archive", title, body, [READ_ONLY])
    return Wanted(record.key, note.id, wanted.shape, wanted.content)
