"""Taking in the links and relations that the host added to a fact, or took from it."""

from sqlite3 import Connection

from bridge.graph.sources import Source
from bridge.names import name_key
from bridge.store import queue, seen
from bridge.store.queue import Work
from bridge.store.sql import column, scalar

_RELATION = "relation_id, source_entity, CAST(relation AS TEXT), target_entity"


def see_ties(db: Connection, fact_id: int) -> bool:
    """Whether anything had changed. Fact 0 holds the relations that have no source fact."""
    if not _see_links(db, fact_id) | _see_relations(db, fact_id):
        return False
    state = scalar(db, "SELECT state FROM bridge_facts WHERE fact_id = ?", fact_id)
    if state:
        queue.push(db, Work.GUESS if state == "waiting" else Work.WEIGH, [fact_id])
    queue.push(db, Work.PUBLISH_FACT, [fact_id])
    return True


def _see_links(db: Connection, fact_id: int) -> bool:
    query = "SELECT entity_id FROM fact_entities WHERE fact_id = ? AND typeof(entity_id) = 'integer'"
    now = set(column(db, query, fact_id))
    before = dict(db.execute("SELECT entity_id, origin FROM bridge_seen_links WHERE fact_id = ?", (fact_id,)))
    for entity_id in before.keys() - now:
        db.execute("DELETE FROM bridge_seen_links WHERE fact_id = ? AND entity_id = ?", (fact_id, entity_id))
        # A tie that went with its entity is remembered, so that undoing the removal brings it back.
        if before[entity_id] != "ours" and (name := _name(db, entity_id)):
            db.execute(
                "DELETE FROM bridge_host_names WHERE fact_id = ? AND key = ?", (fact_id, name_key(name))
            )
    for entity_id in now - before.keys():
        original = seen.is_original(db, "facts", fact_id) and seen.is_original(db, "entities", entity_id)
        seen.record_link(db, fact_id, entity_id, "original" if original else "host")
        if (name := _name(db, entity_id)) and _exists(db, fact_id):
            db.execute("INSERT OR REPLACE INTO bridge_host_names VALUES (?, ?, 1)", (fact_id, name_key(name)))
    return now != before.keys()


def _see_relations(db: Connection, fact_id: int) -> bool:
    unsourced = "" if fact_id else "OR fact_id IS NULL"
    now = set(
        db.execute(f"SELECT {_RELATION} FROM entity_relations WHERE fact_id = ? {unsourced}", (fact_id,))
    )
    before = set(db.execute(f"SELECT {_RELATION} FROM bridge_seen_relations WHERE fact_id = ?", (fact_id,)))
    for relation_id, source, _, target in before - now:
        db.execute("DELETE FROM bridge_seen_relations WHERE relation_id = ?", (relation_id,))
        if _name(db, source) and _name(db, target):
            db.execute("DELETE FROM bridge_host_relations WHERE relation_id = ?", (relation_id,))
            queue.push(db, Work.WEIGH, [] if fact_id else [Source.CURATED_RELATION.id(relation_id)])
    for relation_id, source, relation, target in now - before:
        original = seen.is_original(db, "entity_relations", relation_id)
        seen.record_relation(db, relation_id, "original" if original else "host")
        ends = _name(db, source), _name(db, target)
        if all(ends) and (fact_id == 0 or _exists(db, fact_id)):
            row = (relation_id, fact_id, ends[0], relation or "", ends[1])
            db.execute("INSERT OR REPLACE INTO bridge_host_relations VALUES (?, ?, ?, ?, ?)", row)
            if fact_id:
                rows = [(fact_id, name_key(name)) for name in ends]
                db.executemany("INSERT OR IGNORE INTO bridge_host_names VALUES (?, ?, 0)", rows)
            else:
                queue.push(db, Work.WEIGH, [Source.CURATED_RELATION.id(relation_id)])
    return now != before


def _name(db: Connection, entity_id: object) -> str:
    name: str | None = scalar(db, "SELECT CAST(name AS TEXT) FROM entities WHERE entity_id = ?", entity_id)
    return (name or "").strip()


def _exists(db: Connection, fact_id: int) -> bool:
    return bool(scalar(db, "SELECT 1 FROM facts WHERE fact_id = ?", fact_id))
