-- Texts that are owed another try: the model failed on them, or someone asked to `reread` them (no reason).
CREATE TABLE bridge_rereads (hash TEXT PRIMARY KEY, reason TEXT) WITHOUT ROWID;

-- One row for each UTC day on which a model was called.
CREATE TABLE bridge_usage (
    day TEXT PRIMARY KEY,
    calls INTEGER NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL
) WITHOUT ROWID;
