-- What the host's columns do not count.
CREATE TABLE bridge_trust (
    fact_id INTEGER PRIMARY KEY,
    unhelpful INTEGER NOT NULL DEFAULT 0,
    used_on TEXT  -- the last UTC day on which use earned a step
);

-- The newest changes to each fact's trust, with their reasons.
CREATE TABLE bridge_trust_changes (
    change_id INTEGER PRIMARY KEY,
    fact_id INTEGER NOT NULL,
    old REAL NOT NULL,
    new REAL NOT NULL,
    reason TEXT NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX bridge_trust_changes_fact ON bridge_trust_changes (fact_id);
