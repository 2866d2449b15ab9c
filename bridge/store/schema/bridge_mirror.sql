-- What we last wrote to each note of ours in Trilium. See mirror/ledger.py.
CREATE TABLE bridge_notes (
    note_id TEXT PRIMARY KEY,
    key TEXT NOT NULL,  -- what the note shows; '' for one that a restored store has never heard of
    written TEXT,
    intent TEXT,  -- recorded before a write, cleared after it
    parent TEXT,
    due INTEGER NOT NULL DEFAULT 0,  -- above 0, the note may differ from the graph; the highest goes first
    fate TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
CREATE INDEX bridge_notes_parent ON bridge_notes (parent);
CREATE INDEX bridge_notes_due ON bridge_notes (due) WHERE due > 0;
CREATE INDEX bridge_notes_fate ON bridge_notes (fate) WHERE fate != '';

-- The newest ticks that were counted, so that one whose box could not be cleared is not counted again.
CREATE TABLE bridge_ticks (tick_id INTEGER PRIMARY KEY, event TEXT NOT NULL UNIQUE);
