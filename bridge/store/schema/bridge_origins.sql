-- People's Trilium notes that became facts, each as we last took it in.
CREATE TABLE bridge_origins (
    note_id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    version TEXT NOT NULL,  -- a digest of its title and content
    anchor TEXT NOT NULL,  -- the Inbox or root that it stood under
    anchor_created TEXT NOT NULL,  -- tells that note from one made again under the same id
    skipped TEXT NOT NULL DEFAULT ''  -- why it could not be read
) WITHOUT ROWID;

-- A row outlives a fact that someone forgot, so that an edit elsewhere in the note does not bring it back.
CREATE TABLE bridge_origin_pieces (
    note_id TEXT, position INTEGER, hash TEXT NOT NULL, fact_id INTEGER NOT NULL, PRIMARY KEY (note_id, position)
) WITHOUT ROWID;
CREATE INDEX bridge_origin_pieces_fact ON bridge_origin_pieces (fact_id);

-- The facts that exist only because of a note, with the hash of the text that we gave them.
CREATE TABLE bridge_origin_made (fact_id INTEGER PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE bridge_withdrawn (
    fact_id INTEGER PRIMARY KEY,
    content TEXT NOT NULL,
    row TEXT NOT NULL,  -- its other columns
    note_id TEXT NOT NULL,
    title TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX bridge_withdrawn_content ON bridge_withdrawn (content);
