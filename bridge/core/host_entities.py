"""The host's entity rows, for the actions of Seraph's that go by row id."""

from sqlite3 import Connection

from bridge.graph.shapes import is_address
from bridge.store.sql import scalar


def name_of(db: Connection, entity_id: int) -> str:
    """Empty if there is no such row."""
    return scalar(db, "SELECT CAST(name AS TEXT) FROM entities WHERE entity_id = ?", entity_id) or ""


def purge_orphans(db: Connection, entity_type: str | None) -> int:
    """Delete the rows with no link or relation, except addresses, as in Seraph, and what someone kept."""
    rows = db.execute(
        """SELECT entity_id, CAST(name AS TEXT) FROM entities e WHERE coalesce(entity_type = ?, ? IS NULL)
           AND NOT EXISTS (SELECT 1 FROM fact_entities WHERE entity_id = e.entity_id)
           AND NOT EXISTS (SELECT 1 FROM entity_relations WHERE e.entity_id IN (source_entity, target_entity))
           AND NOT EXISTS (SELECT 1 FROM bridge_seen_entities s JOIN bridge_entities ON uid = s.entity
                           WHERE s.entity_id = e.entity_id AND (vouched OR NOT curated))""",
        (entity_type, entity_type),
    )
    orphans = [(entity_id,) for entity_id, name in rows if not is_address(name)]
    db.executemany("DELETE FROM entities WHERE entity_id = ?", orphans)
    return len(orphans)


def counts(db: Connection) -> dict[str, int]:
    tables = {
        "facts": "facts",
        "entities": "entities",
        "links": "fact_entities",
        "relations": "entity_relations",
    }
    return {name: scalar(db, f"SELECT count(*) FROM {table}") for name, table in tables.items()}
