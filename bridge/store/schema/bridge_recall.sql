-- Each fact's terms, as recall/terms.py cuts them; the rowid is the fact's id.
CREATE VIRTUAL TABLE bridge_search USING fts5 (words, parts, tokenize = "ascii tokenchars '._@-+#'", columnsize = 0);

-- Without it, asking a hub for edges of a relation that it lacks would read all of its edges.
CREATE INDEX bridge_edges_asked ON bridge_edges (target, relation, current);

-- The fact that each note posted to the HTTP API became.
CREATE TABLE bridge_posted (
    note_id TEXT PRIMARY KEY,
    fact_id INTEGER NOT NULL,
    created INTEGER NOT NULL  -- 0 if the store had this text already, so that the fact is not the note's to change
) WITHOUT ROWID;
CREATE INDEX bridge_posted_fact ON bridge_posted (fact_id);
