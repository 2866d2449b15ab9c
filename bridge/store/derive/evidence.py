"""The index of evidence: each source's mentions, claims and refusals."""

from sqlite3 import Connection

from bridge.graph.groups import spelling_keys
from bridge.graph.model import Evidence, Mention
from bridge.names import name_key
from bridge.store import queue
from bridge.store.queue import Work
from bridge.store.sql import EACH, column, encode, listed, scalar


def replace(db: Connection, source_id: int, evidence: Evidence) -> None:
    """Put a source's evidence in place of its last, and queue the keys that it may move."""
    ids = {mention: _spelling_id(db, mention) for mention in evidence.mentions}
    before = set(column(db, "SELECT spelling_id FROM bridge_mentions WHERE fact_id = ?", source_id))
    added, dropped = set(ids.values()) - before, before - set(ids.values())
    if added or dropped:
        keys = f"SELECT key FROM bridge_spelling_keys WHERE spelling_id IN {EACH}"
        queue.push_selected(db, Work.RESOLVE, keys, listed(added | dropped))
    for spelling_id in added:
        db.execute("INSERT INTO bridge_mentions VALUES (?, ?)", (source_id, spelling_id))
        db.execute("UPDATE bridge_spellings SET uses = uses + 1 WHERE spelling_id = ?", (spelling_id,))
    for spelling_id in dropped:
        _unmention(db, source_id, spelling_id)

    db.execute("DELETE FROM bridge_claims WHERE fact_id = ?", (source_id,))
    db.executemany(
        "INSERT OR IGNORE INTO bridge_claims VALUES (?, ?, ?, ?, ?)",
        [
            (source_id, ids[c.source], c.relation, ids[c.target] if c.target else 0, c.ended)
            for c in evidence.claims
        ],
    )
    db.execute("DELETE FROM bridge_refusals WHERE fact_id = ?", (source_id,))
    db.executemany(
        "INSERT OR IGNORE INTO bridge_refusals VALUES (?, ?, ?, ?)",
        [(source_id, name_key(refusal.name), refusal.name, refusal.reason) for refusal in evidence.refusals],
    )
    queue.push(db, Work.LINK, [source_id])


def _spelling_id(db: Connection, mention: Mention) -> int:
    text = encode(mention)
    spelling_id: int | None = scalar(db, "SELECT spelling_id FROM bridge_spellings WHERE mention = ?", text)
    if spelling_id is None:
        row = (text, mention.standing != "referred")
        spelling_id = (
            db.execute("INSERT INTO bridge_spellings (mention, links) VALUES (?, ?)", row).lastrowid or 0
        )
        keys = [(key, spelling_id) for key in spelling_keys(mention)]
        db.executemany("INSERT INTO bridge_spelling_keys VALUES (?, ?)", keys)
    return spelling_id


def _unmention(db: Connection, source_id: int, spelling_id: int) -> None:
    db.execute("DELETE FROM bridge_mentions WHERE fact_id = ? AND spelling_id = ?", (source_id, spelling_id))
    query = "UPDATE bridge_spellings SET uses = uses - 1 WHERE spelling_id = ? RETURNING uses"
    if column(db, query, spelling_id) == [0]:
        db.execute("DELETE FROM bridge_spellings WHERE spelling_id = ?", (spelling_id,))
        db.execute("DELETE FROM bridge_spelling_keys WHERE spelling_id = ?", (spelling_id,))
